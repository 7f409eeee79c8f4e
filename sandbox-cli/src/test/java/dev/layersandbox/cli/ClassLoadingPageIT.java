package dev.layersandbox.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs every command of docs/class-loading.md, and compares what it prints with the page. */
class ClassLoadingPageIT {
  private static final Pattern EXAMPLE = Pattern.compile("(?ms)^\\$ ([^\n]*)\n(.*?)(?=^\\$ |^```)");
  private static final String GAP = "...";

  @TempDir Path home;

  @TestFactory
  Stream<DynamicTest> eachCommandPrintsWhatThePageShows() throws IOException {
    String page = Files.readString(Shell.CHECKOUT.resolve("docs/class-loading.md"));
    List<String> cases = Arrays.stream(page.split("\n## ", -1)).skip(1).toList();
    assertThat(cases).hasSize(16);

    return EXAMPLE
        .matcher(page)
        .results()
        .map(
            example ->
                dynamicTest(
                    example.group(1),
                    () ->
                        assertThat(transcript(example.group(1)))
                            .as("%s should print%n%s", example.group(1), example.group(2))
                            .matches(withGaps(example.group(2)))));
  }

  /** Uses the launcher that the root script would, since that script might start a build. */
  private String transcript(String command) {
    assertThat(command).startsWith("./sandbox ");
    String script = "\"$0\"" + command.substring("./sandbox".length()) + " 2>&1";
    Shell.Result result =
        new Shell(Jdk.current(), Shell.CHECKOUT)
            .env("SANDBOX_HOME", home.toString())
            .run("sh", "-c", script, Shell.DISTRIBUTION.resolve("bin/sandbox"));
    return result.out() + (result.status() == 0 ? "" : "[exit " + result.status() + "]\n");
  }

  /** A gap on a line of its own is any number of lines, but never the exit status. */
  private static String withGaps(String expected) {
    return expected
        .lines()
        .map(line -> line.strip().equals(GAP) ? "(?:(?!\\[exit ).*\n)*?" : lineWithGaps(line))
        .collect(joining());
  }

  /** The width of a column depends on times and paths. */
  private static String lineWithGaps(String line) {
    return Arrays.stream(line.split(Pattern.quote(GAP), -1))
        .map(text -> Pattern.quote(text).replaceAll(" {2,}", "\\\\E +\\\\Q"))
        .collect(joining(".*", "", "\n"));
  }
}
