package dev.layersandbox.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Numbered versions of a plugin for the sample server, good and broken, compiled only once. */
final class PluginVersions {
  static final String PROVIDER = "plugin.Versioned";

  private static final String SERVICES = "META-INF/services/com.x.http.Plugin";
  private static final String DESCRIPTOR = "module-info.class";
  private static final String PROVIDES =
      "requires com.x.http; provides com.x.http.Plugin with plugin.Versioned;";
  // Each request reads the jar, so it fails if that is closed or overwritten under a call.
  private static final String SOURCE =
      """
      package plugin;
      import com.x.http.*;
      import java.io.*;
      public class Versioned implements Plugin, AutoCloseable {
        static { failIfAsked("initialiser"); }
        private final Helper helper = new Helper();
        private volatile boolean closed;
        public Versioned() { failIfAsked("constructor"); }
        static void failIfAsked(String place) {
          if (Versioned.class.getResource("/fail-in-" + place) != null) {
            throw new IllegalStateException("broken " + place);
          }
        }
        public Reply get(String path) throws IOException {
          java.util.concurrent.locks.LockSupport.parkNanos(3_000_000);
          try (InputStream in = Versioned.class.getResourceAsStream("/version")) {
            return new Reply(closed ? 500 : 200, new String(in.readAllBytes()));
          }
        }
        public void close() { closed = true; }
      }
      class Helper {}
      """;

  /** Each has a pattern for the cause that the server must give. */
  enum Fault {
    TRUNCATED("(?i)zip|truncated|damaged"),
    TRUNCATED_IN_PLACE("(?i)zip|truncated|damaged|empty"),
    MISSING_MODULE("module absent is not in any repository"),
    MISSING_CLASS("plugin.Helper"),
    FAILING_CONSTRUCTOR("broken constructor"),
    FAILING_INITIALISER("broken initialiser"),
    NO_PROVIDER("has no provider of com.x.http.Plugin");

    final String cause;

    Fault(String cause) {
      this.cause = cause;
    }
  }

  private final Path scratch;
  private final Map<String, byte[]> modular;
  private final byte[] needyDescriptor;

  PluginVersions(Path directory) {
    scratch = directory.resolve("scratch.jar");
    Path api = PluginServer.BUILT.resolve("http-api.jar");
    Path absent = JarBuilder.of("module absent {}").writeTo(directory.resolve("absent.jar"));
    modular = JarBuilder.of(SOURCE, "module plugin {" + PROVIDES + "}").against(api).entries();
    needyDescriptor =
        JarBuilder.of(SOURCE, "module plugin { requires absent;" + PROVIDES + "}")
            .against(api, absent)
            .entries()
            .get(DESCRIPTOR);
  }

  byte[] good(int version) throws IOException {
    return jar(entries(version));
  }

  byte[] broken(int version, Fault fault) throws IOException {
    Map<String, byte[]> entries = entries(version);
    switch (fault) {
      case TRUNCATED, TRUNCATED_IN_PLACE -> {
        byte[] whole = jar(entries);
        return Arrays.copyOf(whole, whole.length / 2);
      }
      case MISSING_MODULE -> entries.put(DESCRIPTOR, needyDescriptor);
      case MISSING_CLASS -> entries.remove("plugin/Helper.class");
      case FAILING_CONSTRUCTOR -> entries.put("fail-in-constructor", new byte[0]);
      case FAILING_INITIALISER -> entries.put("fail-in-initialiser", new byte[0]);
      case NO_PROVIDER -> entries.keySet().removeIf(name -> !name.startsWith("plugin/"));
    }
    return jar(entries);
  }

  /** Even versions are modules, and odd ones plain jars. */
  private Map<String, byte[]> entries(int version) {
    Map<String, byte[]> entries = new HashMap<>(modular);
    entries.put("version", Integer.toString(version).getBytes(UTF_8));
    if (version % 2 == 1) {
      entries.remove(DESCRIPTOR);
      entries.put(SERVICES, PROVIDER.getBytes(UTF_8));
    }
    return entries;
  }

  private byte[] jar(Map<String, byte[]> entries) throws IOException {
    JarBuilder jar = JarBuilder.of();
    entries.forEach(jar::file);
    return Files.readAllBytes(jar.writeTo(scratch));
  }
}
