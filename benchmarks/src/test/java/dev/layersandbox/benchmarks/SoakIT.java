package dev.layersandbox.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The short form of the soak. */
class SoakIT {
  @TempDir Path directory;

  @Test
  void untidyPluginsLeaveEveryFigureFlat() throws Exception {
    assertThat(BenchmarksJar.run(directory, 0, "soak", "200")).endsWith("Every figure is flat.\n");
  }

  @Test
  void aDeliberateLeakFailsEveryFigure() throws Exception {
    assertThat(BenchmarksJar.run(directory, 1, "soak", "50", "--leak"))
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
    assertThat(BenchmarksJar.run(directory, 2, "soak", "many")).startsWith("usage: ");
  }
}
