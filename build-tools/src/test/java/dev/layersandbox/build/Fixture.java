package dev.layersandbox.build;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A module's {@code target} directory. */
record Fixture(Path target) {
  Path classes() {
    return target.resolve("classes");
  }

  Fixture compile(String... sources) {
    JarBuilder.of(sources).explodeTo(classes());
    return this;
  }

  Fixture process(String... leftAlone) throws IOException {
    Stream<String> directories = Stream.of(classes(), target.resolve("kept")).map(Path::toString);
    ProcessClasses.main(Stream.concat(directories, Stream.of(leftAlone)).toArray(String[]::new));
    return this;
  }

  /** Calls {@code p.Main}, which is a {@link Callable}. */
  Object run() throws Exception {
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes().toUri().toURL()}, null)) {
      return ((Callable<?>) loader.loadClass("p.Main").getConstructor().newInstance()).call();
    }
  }

  Map<String, ByteBuffer> files() throws IOException {
    Map<String, ByteBuffer> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(classes())) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        files.put(file.getFileName().toString(), ByteBuffer.wrap(Files.readAllBytes(file)));
      }
    }
    return files;
  }

  /**
   * Returns the source of {@code p.Main}, which returns what the statements give to {@code show}.
   */
  static String main(String members, String statements) {
    return """
    package p;
    import java.util.*;
    import java.util.function.*;
    public class Main implements java.util.concurrent.Callable<Object> {
      static final List<String> shown = new ArrayList<>();
      static void show(Object value) { shown.add(String.valueOf(value)); }
      static void failure(Runnable task) {
        try { task.run(); } catch (RuntimeException e) { show(e.getClass().getSimpleName()); }
      }
      public Object call() throws Exception { %s return String.join(" ", shown); }
      %s
    }
    """
        .formatted(statements, members);
  }
}
