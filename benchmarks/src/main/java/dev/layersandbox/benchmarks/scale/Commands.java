package dev.layersandbox.benchmarks.scale;

import java.io.BufferedReader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** Times the commands on an application, from launch to exit. */
final class Commands {
  static final List<String> NAMES =
      List.of(
          "run", "cache", "rerun", "check", "graph", "explain", "compare", "trace", "bundle",
          "serve", "lock", "relock");

  private final Application application;
  private final Timings timings;
  private final Launcher launcher;

  Commands(Application application, Timings timings) {
    this.application = application;
    this.timings = timings;
    this.launcher = new Launcher(application.directory);
  }

  void pass() throws Exception {
    String ran = "ran " + application.visible + " tasks";
    String provider = Jars.provider(0);
    String artifacts = "with " + (application.libraries + 1) + " artifacts";
    time("run", ran, "--no-cache");
    cached(ran);
    time("check", "0 errors, 0 warnings");
    time("graph", Jars.name(application.libraries - 1));
    time("explain", "class " + provider + ", as seen from", provider);
    time("compare", "\"fails\": 0,", "--json");
    time("trace", "initialise", "--class", provider);
    time("bundle", artifacts, "--output", "bundle.zip");
    // The rest take no flags.
    if (application.flags.isEmpty()) {
      serve(ran);
      lock(artifacts);
    }
  }

  private void time(String command, String expected, String... more) throws Exception {
    List<String> arguments = arguments(command, more);
    timings.ifWanted(command, () -> launcher.run(arguments), text -> text.contains(expected));
  }

  private List<String> arguments(String command, String... more) {
    List<String> arguments = new ArrayList<>(List.of(command, "--config", "layers.json"));
    arguments.addAll(application.flags);
    arguments.addAll(List.of(more));
    return arguments;
  }

  /** Fills the cache, and runs from it. */
  private void cached(String ran) throws Exception {
    if (timings.wants("cache") || timings.wants("rerun")) {
      List<String> build = arguments("cache");
      build.add(1, "build");
      timings.always("cache", () -> launcher.run(build), text -> text.contains("is ready"));
      timings.ifWanted("rerun", () -> launcher.run(arguments("run")), text -> text.contains(ran));
      launcher.run(List.of("cache", "clear"));
    }
  }

  /** Until the program has run. */
  private void serve(String ran) throws Exception {
    if (!timings.wants("serve")) {
      return;
    }
    Process server = launcher.start(arguments("serve"));
    try (BufferedReader output = server.inputReader()) {
      timings.always(
          "serve",
          () ->
              output
                  .lines()
                  .filter(line -> line.contains(" tasks") || line.contains("exception"))
                  .findFirst()
                  .orElse("it ended"),
          line -> line.contains(ran));
    } finally {
      server.destroy();
      server.waitFor();
    }
  }

  /** The second time, the old lock is read and compared. */
  private void lock(String artifacts) throws Exception {
    if (timings.wants("lock") || timings.wants("relock")) {
      List<String> arguments = arguments("lock");
      timings.always(
          "lock", () -> launcher.run(arguments), text -> text.contains("written, " + artifacts));
      timings.ifWanted(
          "relock",
          () -> launcher.run(arguments),
          text -> text.contains("unchanged, " + artifacts));
      Files.delete(application.directory.resolve("layers.lock.json"));
    }
  }
}
