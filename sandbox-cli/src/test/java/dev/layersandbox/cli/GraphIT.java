package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GraphIT {
  @TempDir Path dir;

  @Test
  void aFileWithoutAMainIsDrawnInUtf8AndNeedsALayerOnlyForFlags() {
    Shell shell = new Shell(Jdk.current(), dir).env("LC_ALL", "C");
    shell.write("layers.json", "{\"layers\": {\"caf\u00e9\": {}, \"other\": {}}}");

    assertThat(shell.sandbox("graph", "--config", "layers.json", "--format", "dot").success())
        .startsWith("digraph")
        .contains("caf\u00e9/app", "other/app");
    Shell.Result ambiguous = shell.sandbox("graph", "--config", "layers.json", "-cp", ".");
    assertThat(ambiguous.status()).isEqualTo(2);
    assertThat(ambiguous.err()).contains("choose one with --layer");
  }
}
