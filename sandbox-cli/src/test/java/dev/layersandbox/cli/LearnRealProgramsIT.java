package dev.layersandbox.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Published programs, under the configuration that was learned from them. */
@Execution(ExecutionMode.CONCURRENT)
class LearnRealProgramsIT {
  /** A policy key that a program cannot do without, and what it is told then. */
  private record Need(String key, String denial) {}

  private static final Map<RealProgram, Need> NEEDS =
      Map.of(
          RealProgram.CHECKSTYLE, new Need("read", "may not read DIR/src"),
          RealProgram.H2_SHELL, new Need("write", "may not read DIR/data"),
          RealProgram.RHINO, new Need("read", "may not read DIR/job.js"),
          RealProgram.GROOVY, new Need("read", "may not read DIR/job.groovy"),
          RealProgram.JETTY, new Need("listen", "may not listen on localhost:0"));

  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("dev.layersandbox.cli.RealProgramsIT#supported")
  void aRealProgramRunsAsUnderJavaWithWhatWasLearnedAndNotWithLess(
      RealProgram program, Jdk jdk, @TempDir Path directory) throws IOException {
    Shell plain = shell(jdk, directory, "plain");
    Shell.Result expected = program.comparable(plain.java(program.prepare(plain)), plain);
    Shell learning = shell(jdk, directory, "learning");
    List<String> command = program.prepare(learning);
    List<String> arguments = command.subList(command.get(0).equals("-jar") ? 2 : 3, command.size());

    Shell.Result learned = learning.sandbox("run", "--learn", "layers.json", command);

    assertThat(program.comparable(learned, learning).out()).isEqualTo(expected.out());
    assertThat(learned.status()).as(learned.err()).isEqualTo(program.status);
    String configuration = Files.readString(learning.file("layers.json"));
    assertThat(configuration.substring(configuration.indexOf("\"policy\"")))
        .doesNotContain("\"/\"", "\"" + System.getProperty("user.home") + "\"", "\"all\"")
        .satisfies(policy -> assertThat(policy.lines()).hasSizeLessThan(30));

    Shell confined = shell(jdk, directory, "confined");
    assertThat(run(program, confined, configuration, arguments))
        .as(configuration)
        .isEqualTo(expected);

    Need need = NEEDS.get(program);
    if (need == null) {
      assertThat(configuration).containsPattern("\"policy\": \\{\\s*}");
      return;
    }
    // The wording is the same on every JDK, so one run is enough.
    if (!jdk.equals(Jdk.all().get(Jdk.all().size() - 1))) {
      return;
    }
    Shell denied = shell(jdk, directory, "denied");
    List<String> unused = program.prepare(denied);
    denied.write(
        "layers.json", configuration.replaceFirst("(?s)(\"" + need.key() + "\": *\\[).*?]", "$1]"));
    assertThat(firstDenial(denied, arguments).replace(denied.file("").toString(), "DIR"))
        .contains("layer \"app\" " + need.denial(), "grant with  --allow-")
        .doesNotContain(program.evidence);
  }

  /**
   * Returns the output up to there. A server that fails to start may leave threads that never end.
   */
  private static String firstDenial(Shell shell, List<String> arguments) throws IOException {
    Process process =
        shell.start(
            List.of(
                "sh", "-c", "exec \"$0\" \"$@\" 2>&1", Shell.DISTRIBUTION.resolve("bin/sandbox")),
            List.of("run", "--config", "layers.json", "--"),
            arguments);
    StringBuilder output = new StringBuilder();
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        output.append(line).append('\n');
        if (line.startsWith("  grant with")) {
          break;
        }
      }
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly().onExit().join();
    }
    return output.toString();
  }

  private static Shell shell(Jdk jdk, Path directory, String name) throws IOException {
    return new Shell(jdk, Files.createDirectory(directory.resolve(name)));
  }

  /** A learned file names its neighbours by relative paths, so it works in a fresh directory. */
  private static Shell.Result run(
      RealProgram program, Shell shell, String configuration, List<String> arguments) {
    List<String> unused = program.prepare(shell);
    shell.write("layers.json", configuration);
    return program.comparable(
        shell.sandbox("run", "--config", "layers.json", "--", arguments), shell);
  }
}
