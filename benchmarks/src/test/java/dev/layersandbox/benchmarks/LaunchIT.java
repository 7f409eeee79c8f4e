package dev.layersandbox.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No target compares the contenders that are run together here, so no time decides a test. */
class LaunchIT {
  private static final String FIGURE = " +[0-9]+\\.[0-9] ";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"sandbox-no-cache", "jboss,layrry,java-cp,java-p,java-archive"})
  void eachContenderRunsHello(String contenders) throws Exception {
    String output = launch(0, "--contenders=" + contenders);

    for (String contender : contenders.split(",", -1)) {
      assertThat(output).containsPattern("\n  " + contender + FIGURE);
    }
    assertThat(output).contains("not run  hello: jboss / sandbox at least 3.0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo Hello; exit 1",
        "true",
        "echo '[warning] cds'; echo Hello",
        "echo Hello; echo 'layer app may not read x' >&2"
      })
  void aRunThatDidNotDoItsJobGivesNoFigure(String script) throws Exception {
    assertThat(launch(1, "--contenders=sandbox-no-cache", "--launcher=" + launcher(script)))
        .contains("sandbox-no-cache did not do its job")
        .doesNotContain("median");
  }

  @Test
  void anUnknownContenderGetsTheKnownOnes() throws Exception {
    assertThat(launch(2, "--contenders=osgi")).contains("osgi", "Usage: launch", "layrry");
  }

  private Path launcher(String script) throws IOException {
    Path file = Files.writeString(directory.resolve("sandbox"), "#!/bin/sh\n" + script + "\n");
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private String launch(int status, String... options) throws Exception {
    List<String> arguments = new ArrayList<>(List.of("launch", "--programs=hello", "--rounds=1"));
    arguments.addAll(List.of(options));
    return BenchmarksJar.run(directory, status, arguments.toArray(String[]::new));
  }
}
