package dev.layersandbox.benchmarks.scale;

import jakarta.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A generated configuration, whose layer {@code app} has the program, and what must come of it. */
final class Application {
  final Path directory;
  final int size;
  final Map<String, Object> top = new HashMap<>();
  final Map<String, Object> layers = new LinkedHashMap<>();
  final Map<String, Object> app = new HashMap<>();

  /** The class path of {@code app}. */
  final List<String> classPath = new ArrayList<>();

  /** What each command is given besides the configuration. */
  final List<String> flags = new ArrayList<>();

  /** The libraries in all layers, those that {@code app} sees, and those that it has itself. */
  int libraries;

  int visible;
  int own;

  Application(Path directory, int size, Path program) {
    this.directory = directory;
    this.size = size;
    classPath.add(program.toString());
    app.put("main", Jars.MAIN);
    app.put("classpath", classPath);
    app.put("policy", Map.of());
    layers.put("app", app);
    top.put("layers", layers);
    expect(size, size, size);
  }

  void expect(int inAll, int seenByApp, int inApp) {
    libraries = inAll;
    visible = seenByApp;
    own = inApp;
  }

  Path lib() {
    return directory.resolve("lib");
  }

  Path configuration() {
    return directory.resolve("layers.json");
  }

  void write() throws IOException {
    Files.writeString(configuration(), Json.createObjectBuilder(top).build().toString());
  }
}
