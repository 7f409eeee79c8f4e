package dev.layersandbox.benchmarks.soak;

import dev.layersandbox.benchmarks.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Builds the plugins, and starts the JVM that is measured, which so never loads a compiler. */
public final class Soak {
  private Soak() {}

  /** Returns whether the JVM survived and every figure stayed flat. */
  public static boolean run(Path benchmarksJar, int cycles, boolean leak)
      throws IOException, InterruptedException {
    Path work = Files.createTempDirectory("soak");
    try {
      Plugins.build(work, benchmarksJar);
      Process host =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:MaxMetaspaceSize=128m",
                  "-XX:+ExitOnOutOfMemoryError",
                  "-javaagent:" + benchmarksJar.resolveSibling("lib/sandbox-agent.jar"),
                  "-Djava.io.tmpdir=" + Files.createDirectory(work.resolve("tmp")),
                  "-cp",
                  benchmarksJar.toString(),
                  SoakHost.class.getName(),
                  Integer.toString(cycles),
                  Boolean.toString(leak))
              .directory(work.toFile())
              .inheritIO()
              .start();
      return host.waitFor() == 0;
    } finally {
      Directories.delete(work);
    }
  }
}
