package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A {@link Shell} with the launch cache on. A stand-in for {@code nice} lets the background process
 * work only in {@link #fill}, and there at a priority that other tests cannot starve.
 */
final class CacheRig implements AutoCloseable {
  static final int FIRST_WITH_ARCHIVES = 17;

  final Shell shell;
  final Path home;
  private final Jdk jdk;
  private final Path tools;
  private Path launcher = Shell.DISTRIBUTION.resolve("bin/sandbox");

  /** A run, and the JVM's log of the classes that it loaded. */
  record Watched(Jdk jdk, Shell.Result result, List<String> loads) {
    boolean tookFromArchive(String className) {
      return loads.stream().anyMatch(line -> line.contains(" " + className + " source: shared"));
    }

    /** Checks that the hooks were ready, and that these classes were if the JDK has archives. */
    Shell.Result warm(String... classNames) {
      assertThat(loads.stream().filter(line -> line.matches(".*\\] (org.objectweb|picocli)\\..*")))
          .as("%s", result)
          .isEmpty();
      for (String name : classNames) {
        assertThat(tookFromArchive(name))
            .as("%s came from the archive in %s", name, result)
            .isEqualTo(jdk.release() >= FIRST_WITH_ARCHIVES);
      }
      return result;
    }
  }

  CacheRig(Jdk jdk, Path directory) throws IOException {
    this(jdk, directory, directory.resolve("home"));
  }

  CacheRig(Jdk jdk, Path directory, Path home) throws IOException {
    this.jdk = jdk;
    this.home = home;
    shell = new Shell(jdk, Files.createDirectories(directory));
    tools = Files.createTempDirectory("cache-rig");
    script(tools.resolve("nice"), "shift 2; [ \"$MAY_FILL\" ] && exec \"$@\"");
    shell
        .env("SANDBOX_HOME", home.toString())
        .env("SANDBOX_CACHE_MB", "")
        .env("PATH", Shell.path(tools, System.getenv("PATH")));
  }

  static void script(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/bin/sh\n" + text + "\n");
    assertThat(file.toFile().setExecutable(true, false)).isTrue();
  }

  /** Goes on with a copy of the distribution, and returns that. */
  Path copyDistribution(String name) {
    shell.run("cp", "-Rp", Shell.DISTRIBUTION, name).success();
    launcher = shell.file(name).resolve("bin/sandbox");
    return shell.file(name);
  }

  Shell.Result run(Object... arguments) {
    return shell.run(launcher, "run", List.of(arguments));
  }

  Shell.Result build(Object... arguments) {
    return shell.run(launcher, "cache", "build", List.of(arguments));
  }

  /** Runs, and waits until any recording has been used. */
  Shell.Result fill(Object... arguments) {
    shell.env("MAY_FILL", "yes");
    Shell.Result result = run(arguments);
    shell.env("MAY_FILL", "");
    awaitBackground();
    return result;
  }

  Watched watch(Object... arguments) throws IOException {
    // There is a log for each JVM, since JDK 9 to 15 start two.
    Path logs = Files.createTempDirectory(tools, "logs");
    Shell.Result result = run("-J-Xlog:class+load:file=" + logs + "/%p", List.of(arguments));
    List<String> loads = new ArrayList<>();
    for (Path log : list(logs)) {
      loads.addAll(Files.readAllLines(log));
    }
    assertThat(loads).as("%s", result).isNotEmpty();
    return new Watched(jdk, result, loads);
  }

  Path cache() {
    return home.resolve("cache/launch");
  }

  List<Path> entries() throws IOException {
    return Files.exists(cache())
        ? list(cache()).stream().filter(Files::isDirectory).toList()
        : List.of();
  }

  Path onlyEntry() throws IOException {
    assertThat(entries()).hasSize(1);
    return entries().get(0);
  }

  /** Keeps a copy of the cache for {@link #restore}, which is quicker than filling it again. */
  void save() {
    shell.run("cp", "-Rp", cache(), tools.resolve("saved")).success();
  }

  void restore() {
    shell.run("rm", "-rf", cache()).success();
    shell.run("cp", "-Rp", tools.resolve("saved"), cache()).success();
  }

  static List<Path> list(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.sorted().toList();
    }
  }

  /** Returns the processes that name this cache. */
  List<ProcessHandle> background() {
    return ProcessHandle.allProcesses()
        .filter(process -> process.info().commandLine().orElse("").contains(marker()))
        .toList();
  }

  /** The tests' own JVM may not be able to decode all of a name. */
  private String marker() {
    return home.toString().split("[^ -~]", 2)[0];
  }

  /** Looks twice, because a process has no command line while it changes its program. */
  void awaitBackground() {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(11);
    for (int quiet = 0; quiet < 2; quiet = background().isEmpty() ? quiet + 1 : 0) {
      assertThat(deadline - System.nanoTime()).as("time left for the filler").isPositive();
      pause();
    }
  }

  static void pause() {
    try {
      Thread.sleep(100);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public void close() {
    awaitBackground();
    shell.run("rm", "-rf", tools).success();
  }
}
