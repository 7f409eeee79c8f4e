package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Execution(ExecutionMode.CONCURRENT)
class RealProgramsIT {
  static Stream<Arguments> supported() {
    return Stream.of(RealProgram.values())
        .flatMap(
            program ->
                Jdk.all().stream()
                    .filter(jdk -> jdk.release() >= program.lowestJdk)
                    .map(jdk -> Arguments.of(program, jdk)));
  }

  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("supported")
  void aRealProgramGivesTheOutputAndStatusThatItGivesUnderJava(
      RealProgram program, Jdk jdk, @TempDir Path one, @TempDir Path other) {
    Shell plain = new Shell(jdk, one);
    Shell layered = new Shell(jdk, other);

    Shell.Result expected = program.comparable(plain.java(program.prepare(plain)), plain);
    Shell.Result actual =
        program.comparable(layered.allowingAll(program.prepare(layered)), layered);

    assertThat(actual).isEqualTo(expected);
    assertThat(actual.out()).as(actual.err()).contains(program.evidence);
    assertThat(actual.status()).isEqualTo(program.status);
  }
}
