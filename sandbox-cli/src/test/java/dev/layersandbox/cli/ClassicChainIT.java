package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sets {@code parent-first} beside the last JDK that had an extension loader. */
@EnabledIfSystemProperty(named = "sandbox.test.jdk8", matches = ".*")
class ClassicChainIT {
  private static final Path SAMPLES =
      Shell.CHECKOUT.resolve("module-info-samples/class-loading/target");

  @TempDir Path home;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Chain       | ext  | cases.jar:v2                          | ExtClassLoader [v1.jar]
          WhichCopy   | ext  | cases.jar:v2                          | 1, defined by ExtClassLoader
          OwnString   | .    | impostor.jar:cases.jar                | the JDK's String
          TwoVersions | none | legacy.jar:v1:modern.jar:v2:cases.jar | Modern has version 1
          TwoVersions | none | legacy.jar:v2:modern.jar:v1:cases.jar | Legacy has version 2
          """)
  void givesTheAnswersOfJdk8(String program, String extensions, String classPath, String answer) {
    String main = "com.x.cases." + program;
    // The test's own directory has no jars.
    String extDirs = extensions.equals("none") ? home.toString() : extensions;
    Jdk jdk8 = new Jdk(Path.of(System.getProperty("sandbox.test.jdk8")), 8);

    String expected =
        new Shell(jdk8, SAMPLES)
            .java("-Djava.ext.dirs=" + extDirs, "-cp", classPath, main)
            .success();
    String actual =
        new Shell(Jdk.current(), SAMPLES)
            .env("SANDBOX_HOME", home.toString())
            .sandbox(
                "run",
                "--delegation",
                "parent-first",
                "--ext-dirs",
                extDirs,
                "-cp",
                classPath,
                main)
            .success();

    assertThat(expected).contains(answer);
    assertThat(withNamesOfJdk8(actual)).isEqualTo(expected);
  }

  /** JDK 8 has the classes of today's platform loader in its bootstrap loader. */
  private static String withNamesOfJdk8(String output) {
    return output
        .replaceAll("\\w+/app", "AppClassLoader")
        .replaceAll("\\w+/platform", "ExtClassLoader")
        .replace("PlatformClassLoader []\n", "");
  }
}
