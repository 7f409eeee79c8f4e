package dev.layersandbox.benchmarks.soak;

import dev.layersandbox.benchmarks.api.Job;
import dev.layersandbox.fixtures.JarBuilder;
import dev.layersandbox.fixtures.RealJars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Builds the soak's plugin, which cleans up nothing, as a module and as a plain jar. */
final class Plugins {
  static final String MODULAR = "modular.jar";
  static final String PLAIN = "plain.jar";
  static final String JACKSON = "jackson";
  static final String GRANTED = "granted.txt";
  static final String USE_JACKSON = "json";

  private static final String DESCRIPTOR =
      """
      module plugin {
        requires dev.layersandbox.benchmarks;
        requires java.management;
        requires static com.fasterxml.jackson.databind;
        exports plugin;
        provides dev.layersandbox.benchmarks.api.Job with plugin.Untidy;
      }
      """;
  private static final String SOURCE =
      """
      package plugin;
      import com.fasterxml.jackson.databind.ObjectMapper;
      import java.io.*;
      import java.lang.management.ManagementFactory;
      import java.nio.file.*;
      import java.util.UUID;
      import javax.management.ObjectName;
      public class Untidy implements dev.layersandbox.benchmarks.api.Job {
        public interface CallsMXBean { int getCalls(); }
        public static class Answer { public String resource, file, secret; }
        private static final ThreadLocal<Answer> LAST = new ThreadLocal<>();
        private volatile int calls;

        public Untidy() throws Exception {
          new Thread(this::idle, "plugin worker").start();
          Runtime.getRuntime().addShutdownHook(new Thread(() -> calls = 0));
          ManagementFactory.getPlatformMBeanServer().registerMBean(
              (CallsMXBean) () -> calls, new ObjectName("plugin:id=" + UUID.randomUUID()));
          File.createTempFile("plugin", null);
        }

        private void idle() {
          try {
            Thread.sleep(Long.MAX_VALUE);
          } catch (InterruptedException retired) {
          }
        }

        public String run(String input) throws Exception {
          calls++;
          Answer answer = new Answer();
          LAST.set(answer);
          answer.resource = new String(Untidy.class.getResource("/kind").openStream().readAllBytes());
          answer.file = Files.readString(Path.of("granted.txt"));
          try {
            answer.secret = Files.readString(Path.of("secret.txt"));
          } catch (SecurityException expected) {
            answer.secret = "denied";
          }
          if (input.equals("json")) {
            ObjectMapper mapper = new ObjectMapper();
            answer = mapper.readValue(mapper.writeValueAsString(answer), Answer.class);
          }
          return String.join(" ", input, answer.resource, answer.file, answer.secret);
        }
      }
      """;

  private Plugins() {}

  static String expectedAnswer(String jar, String input) {
    return input + " " + jar + " granted denied";
  }

  static void build(Path directory, Path api) throws IOException {
    List<Path> jackson = RealJars.of("com.fasterxml.jackson.core:jackson-databind:2.18.2");
    Path copies = Files.createDirectory(directory.resolve(JACKSON));
    for (Path jar : jackson) {
      Files.copy(jar, copies.resolve(jar.getFileName()));
    }
    JarBuilder.of(SOURCE, DESCRIPTOR)
        .javac("--release", "17")
        .against(api)
        .against(jackson)
        .file("kind", MODULAR)
        .writeTo(directory.resolve(MODULAR));
    JarBuilder.of(SOURCE)
        .javac("--release", "17")
        .against(api)
        .against(jackson)
        .file("kind", PLAIN)
        .file("META-INF/services/" + Job.class.getName(), "plugin.Untidy")
        .writeTo(directory.resolve(PLAIN));
    Files.writeString(directory.resolve(GRANTED), "granted");
    Files.writeString(directory.resolve("secret.txt"), "secret");
  }
}
