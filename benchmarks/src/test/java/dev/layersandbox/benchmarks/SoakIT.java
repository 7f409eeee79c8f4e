package dev.layersandbox.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The short form of the soak. */
class SoakIT {
  @TempDir Path directory;

  @Test
  void untidyPluginsLeaveEveryFigureFlat() throws Exception {
    assertThat(benchmark(0, "soak", "200")).endsWith("Every figure is flat.\n");
  }

  @Test
  void aDeliberateLeakFailsEveryFigure() throws Exception {
    assertThat(benchmark(1, "soak", "50", "--leak"))
        .contains(
            "FAILED: metaspace KB grew",
            "FAILED: heap KB grew",
            "FAILED: threads grew",
            "FAILED: descriptors grew",
            "FAILED: temp files grew",
            "FAILED: old layers grew");
  }

  @Test
  void aMalformedCountGetsTheUsage() throws Exception {
    assertThat(benchmark(2, "soak", "many")).startsWith("usage: ");
  }

  private String benchmark(int status, String... arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Dmaven.repo.local=" + System.getProperty("maven.repo.local"));
    command.addAll(List.of("-jar", "target/benchmarks.jar"));
    command.addAll(List.of(arguments));
    Path log = directory.resolve("log");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean ended = process.waitFor(5, TimeUnit.MINUTES);
      String output = Files.readString(log);
      assertThat(ended).as("ended, after%n%s", output).isTrue();
      assertThat(process.exitValue()).as("status, after%n%s", output).isEqualTo(status);
      return output;
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
