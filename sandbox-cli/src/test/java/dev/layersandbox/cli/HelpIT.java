package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HelpIT {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"--help", "run --help", "repo --help", "repo add --help"})
  void eachCommandPrintsItsOwnUsage(String command) {
    String usage =
        new Shell(Jdk.current(), directory).sandbox(List.of(command.split(" "))).success();

    assertThat(usage).contains("Usage: sandbox " + command.replace("--help", ""));
  }

  @Test
  void theVersionNamesTheJdkInUse() {
    assertThat(new Shell(Jdk.current(), directory).sandbox("--version").success())
        .matches("sandbox \\d\\S+ on Java " + Jdk.current().release() + "\\S*\n");
  }

  @Test
  void aMisspeltCommandGetsTheNearestOneAndStatus2() {
    Shell.Result result = new Shell(Jdk.current(), directory).sandbox("repos");

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("did you mean  repo?");
  }
}
