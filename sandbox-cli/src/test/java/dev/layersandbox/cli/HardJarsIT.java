package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import dev.layersandbox.fixtures.RealJars;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Published jars that the JDK's module path refuses or mistreats. */
class HardJarsIT {
  private static final Pattern PRINTED_FILE = Pattern.compile("where FILE holds (.*)");
  private static final List<String> WRONG_DESCRIPTORS =
      List.of(
          "req-hikari",
          "provides-woodstox",
          "pkgs-cryptolib",
          "uses-classgraph",
          "res-codec",
          "opens-gson",
          "boot-zipkin");
  private static final String PROBE =
      """
      public class Probe {
        public static void main(String[] args) throws Exception {
          Class<?> type = Class.forName(args[1]);
          if (args[0].equals("opens-gson")) {
            Object seven = Class.forName("org.apache.commons.lang3.mutable.MutableInt").getConstructor(int.class).newInstance(7);
            type.getMethod("toJson", Object.class).invoke(type.getConstructor().newInstance(), seven);
          } else if (args[0].equals("pkgver-lwjgl") && !type.getMethod("getVersion").invoke(null).equals("3.3.1 build 7")) {
            throw new AssertionError("no version");
          } else if (args[0].equals("signed-bc") && type.getSigners() == null) {
            throw new AssertionError("no signers");
          }
          System.out.println("loaded");
          System.exit(0);
        }
      }
      """;

  @ParameterizedTest(name = "{0}")
  @CsvFileSource(resources = "/hard-jars.tsv", delimiter = '\t')
  void probeLoadsFromTheModulePathAndTheClassPath(
      String id, String coordinates, String probe, @TempDir Path directory) {
    Shell shell = new Shell(newestJdk(), directory);
    String jars = Shell.path(Stream.of(coordinates.split(",")).map(RealJars::only).toList());
    Path main = JarBuilder.of(PROBE).writeTo(directory.resolve("probe.jar"));
    List<Object> flags =
        List.of(
            "-J-Duser.home=" + directory,
            "-p",
            jars,
            "--add-modules",
            "ALL-MODULE-PATH",
            "-cp",
            main,
            "Probe",
            id,
            probe);

    Shell.Result result = shell.allowingAll(flags);
    if (WRONG_DESCRIPTORS.contains(id)) {
      Matcher printed = PRINTED_FILE.matcher(result.err());
      assertThat(printed.find()).as(result.err()).isTrue();
      result = shell.allowingAll("--config", shell.write("mend.json", printed.group(1)), flags);
    }

    assertThat(result.success()).endsWith("loaded\n");
    assertThat(
            shell
                .allowingAll(
                    "-J-Duser.home=" + directory, "-cp", Shell.path(main, jars), "Probe", id, probe)
                .success())
        .endsWith("loaded\n");
  }

  private static Jdk newestJdk() {
    return Jdk.all().stream().max(Comparator.comparingInt(Jdk::release)).orElseThrow();
  }
}
