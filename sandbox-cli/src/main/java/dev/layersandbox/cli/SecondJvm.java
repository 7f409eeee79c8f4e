package dev.layersandbox.cli;

import dev.layersandbox.layers.LayerException;
import dev.layersandbox.layers.tooling.Launch;
import dev.layersandbox.layers.tooling.RunCache;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.stream.Collectors;

/** Repeats a command in a new JVM when it needs options that this one was started without. */
final class SecondJvm {
  private static final int KILLED = 137;

  /** Set in the second JVM, to the argument files that the first one expanded. */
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
  static void runIfNeeded(RunArguments arguments, Launch launch, RunCache cache) {
    if (isThisOne(arguments.files)) {
      return;
    }
    List<String> options = options(arguments, launch);
    if (!options.isEmpty() || cache.taintsThisJvm()) {
      // The launcher's script has not seen these, and they may rule the cache out.
      if (!arguments.jvmOptions.isEmpty()) {
        cache.giveUp();
      }
      List<String> words = new ArrayList<>(List.of("run"));
      words.addAll(arguments.forSecondJvm);
      System.exit(run(options, arguments.files, words, cache.isInUse()));
    }
  }

  /** Returns the options that a run needs and this JVM lacks. */
  static List<String> options(RunArguments arguments, Launch launch) {
    List<String> options = new ArrayList<>(arguments.jvmOptions);
    for (Map.Entry<String, String> property : launch.properties().entrySet()) {
      for (String prefix : READ_AT_START) {
        if (property.getKey().startsWith(prefix)
            && !property.getValue().equals(System.getProperty(property.getKey()))) {
          options.add("-D" + property.getKey() + "=" + property.getValue());
        }
      }
    }
    options.addAll(launch.missingJvmOptions());
    return options;
  }

  /** For a command other than {@code run}, whose words are repeated as they are. */
  static void runIfNeeded(List<String> options, List<String> words) {
    if (!isThisOne(new ArrayList<>()) && !options.isEmpty()) {
      System.exit(run(options, List.of(), words, false));
    }
  }

  /** If this is the second JVM, adds the argument files of the first and ties itself to it. */
  static boolean isThisOne(List<Path> argumentFiles) {
    String marked = System.clearProperty(MARK);
    if (marked == null) {
      return false;
    }
    for (StringTokenizer names = new StringTokenizer(marked, "\n"); names.hasMoreTokens(); ) {
      argumentFiles.add(Paths.get(names.nextToken()));
    }
    // If the first JVM is killed outright it cannot pass that on.
    ProcessHandle.current().parent().ifPresent(SecondJvm::endWith);
    return true;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // There is nobody left to tell.
  private static void endWith(ProcessHandle first) {
    first.onExit().thenRun(() -> Runtime.getRuntime().halt(KILLED));
  }

  static ProcessBuilder builder(
      List<String> options, List<Path> argumentFiles, List<String> words, boolean withCache) {
    List<String> command = new ArrayList<>();
    command.add(Paths.get(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        RunCache.passOn(ManagementFactory.getRuntimeMXBean().getInputArguments(), withCache));
    command.addAll(options);
    command.add(
        "-D"
            + MARK
            + "="
            + argumentFiles.stream().map(Path::toString).collect(Collectors.joining("\n")));
    command.addAll(List.of("-jar", System.getProperty("java.class.path")));
    command.addAll(words);
    return new ProcessBuilder(command).inheritIO();
  }

  private static int run(
      List<String> options, List<Path> argumentFiles, List<String> words, boolean withCache) {
    try {
      Process jvm = builder(options, argumentFiles, words, withCache).start();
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
