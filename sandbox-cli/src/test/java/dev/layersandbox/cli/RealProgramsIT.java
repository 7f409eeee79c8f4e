package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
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
      RealProgram program, Jdk jdk, @TempDir Path one, @TempDir Path other) throws IOException {
    Shell plain = new Shell(jdk, one);
    Shell layered = new Shell(jdk, other);

    Shell.Result expected = program.comparable(plain.java(program.prepare(plain)), plain);
    List<String> command = program.prepare(layered);
    boolean logged = jdk.equals(Jdk.all().get(Jdk.all().size() - 1));
    List<String> log = logged ? List.of("-J-Xlog:class+load:file=loads.log") : List.of();
    Shell.Result actual = program.comparable(layered.allowingAll(log, command), layered);

    assertThat(actual).isEqualTo(expected);
    assertThat(actual.out()).as(actual.err()).contains(program.evidence);
    assertThat(actual.status()).isEqualTo(program.status);
    if (logged) {
      assertExplainAgreesWithTheLog(layered, command.subList(0, 2));
    }
  }

  private static void assertExplainAgreesWithTheLog(Shell shell, List<String> selection)
      throws IOException {
    Map<String, Path> loaded = loadedFromJars(Files.readString(shell.file("loads.log")));
    shell.write("names", String.join("\n", loaded.keySet()));

    String json = shell.sandbox("explain", "--json", selection, "@names").success();

    Map<String, Path> explained = new TreeMap<>();
    Matcher answer = Pattern.compile("(?s)\"name\": \"(.*?)\".*?\"jar\": \"(.*?)\"").matcher(json);
    while (answer.find()) {
      explained.put(answer.group(1), Path.of(answer.group(2)).toRealPath());
    }
    assertThat(loaded).hasSizeGreaterThan(100);
    assertThat(explained).isEqualTo(loaded);
  }

  /** Leaves out the sandbox's own classes, and those that a program generates in a jar's name. */
  private static Map<String, Path> loadedFromJars(String log) throws IOException {
    Map<Path, List<String>> byJar = new HashMap<>();
    Matcher line = Pattern.compile("(?m)\\] (\\S+) source: (file:\\S+\\.jar)$").matcher(log);
    while (line.find()) {
      byJar
          .computeIfAbsent(
              Path.of(URI.create(line.group(2))).toRealPath(), jar -> new ArrayList<>())
          .add(line.group(1));
    }
    Map<String, Path> loaded = new TreeMap<>();
    for (Path jar : byJar.keySet()) {
      try (ZipFile entries = new ZipFile(jar.toFile())) {
        for (String name : byJar.get(jar)) {
          if (!jar.startsWith(Shell.DISTRIBUTION.toRealPath())
              && entries.getEntry(name.replace('.', '/') + ".class") != null) {
            loaded.put(name, jar);
          }
        }
      }
    }
    return loaded;
  }
}
