package dev.layersandbox.cli;

import dev.layersandbox.layers.LayerException;
import dev.layersandbox.layers.tooling.Launch;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Repeats a run in a new JVM when it needs options that this one was started without. */
final class SecondJvm {
  private static final String MARK = "dev.layersandbox.second-jvm";

  /** Properties that the JDK has read before any main method runs, by prefix. */
  private static final List<String> READ_AT_START =
      List.of(
          "user.",
          "file.encoding",
          "line.separator",
          "stdin.encoding",
          "stdout.encoding",
          "stderr.encoding",
          "sun.jnu.encoding",
          "sun.stdout.encoding",
          "sun.stderr.encoding",
          "java.io.tmpdir",
          "java.library.path",
          "java.locale.",
          "java.net.prefer",
          "java.security.manager",
          "java.security.properties",
          "java.protocol.handler.pkgs",
          "java.util.concurrent.ForkJoinPool.",
          "jdk.attach.",
          "jdk.serialFilter",
          "jdk.nio.",
          "jdk.util.",
          "jdk.jar.",
          "com.sun.management.");

  private SecondJvm() {}

  /** If a second JVM is needed, waits for it and exits with its status. */
  static void runIfNeeded(RunArguments arguments, Launch launch) {
    if (System.clearProperty(MARK) != null) {
      return;
    }
    List<String> options = new ArrayList<>(arguments.jvmOptions);
    for (Map.Entry<String, String> property : launch.properties().entrySet()) {
      for (String prefix : READ_AT_START) {
        if (property.getKey().startsWith(prefix)
            && !property.getValue().equals(System.getProperty(property.getKey()))) {
          options.add("-D" + property.getKey() + "=" + property.getValue());
        }
      }
    }
    if (!launch.unresolvedJdkModules().isEmpty()) {
      options.add("--add-modules=" + String.join(",", launch.unresolvedJdkModules()));
    }
    if (!options.isEmpty()) {
      System.exit(run(options, arguments.forSecondJvm));
    }
  }

  private static int run(List<String> options, List<String> words) {
    List<String> command = new ArrayList<>();
    command.add(Paths.get(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(options);
    command.addAll(
        List.of("-D" + MARK + "=true", "-jar", System.getProperty("java.class.path"), "run"));
    command.addAll(words);
    try {
      Process jvm = new ProcessBuilder(command).inheritIO().start();
      // A signal that ends this JVM ends the application too, which gets to run its own hooks.
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    jvm.destroy();
                    jvm.onExit().join();
                  }));
      return jvm.onExit().join().exitValue();
    } catch (IOException e) {
      throw new LayerException(
          "a JVM with "
              + String.join(" ", options)
              + " cannot be started ("
              + e.getMessage()
              + ")");
    }
  }
}
