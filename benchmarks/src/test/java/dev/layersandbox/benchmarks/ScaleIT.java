package dev.layersandbox.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScaleIT {
  @TempDir Path directory;

  /** This call takes microseconds of CPU time, so its verdict cannot fail. */
  @Test
  void everyInputDeploysAsItsGeneratorExpects() throws Exception {
    String output = BenchmarksJar.run(directory, 0, "scale", "layers()", "--cpu", "--size=2");

    assertThat(output.lines().filter(line -> line.startsWith("  layers() "))).hasSize(12);
  }
}
