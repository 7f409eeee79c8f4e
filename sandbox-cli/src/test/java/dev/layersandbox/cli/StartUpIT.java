package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A launch leaves alone the libraries that it has no use for. */
class StartUpIT {
  @TempDir Path directory;

  @EachJdk
  void aValidRunLoadsNoPicocli(Jdk jdk) throws IOException {
    Shell shell = new Shell(jdk, directory);
    Programs.main("show(System.getProperty(\"a\") + List.of(args));", "module app {}")
        .writeTo(directory.resolve("app.jar"));
    shell.write("layers.json", "{\"layers\": {\"app\": {\"main\": \"app/p.Main\"}}}");
    shell.write("options", "--allow-env=HOME --allow-env PATH -Da=b");

    String out =
        shell
            .sandbox(
                List.of("run", "-J-Xlog:class+load:file=classes.log", "-ea", "--no-cache"),
                List.of("--config", "layers.json", "--layer=app", "-p", "app.jar", "@options"),
                List.of("--add-modules", "app", "--add-opens", "app/p=ALL-UNNAMED"),
                List.of("--delegation=layer", "--allow-read", ".", "--deny-read=options"),
                List.of("--allow-exit", "--allow-exit", "--deny-native", "first", "--help"))
            .success();

    assertThat(out).isEqualTo("b[first, --help]\n");
    assertThat(Files.readAllLines(directory.resolve("classes.log")))
        .anyMatch(line -> line.contains(" dev.layersandbox.cli.RunOptions "))
        .anyMatch(line -> line.contains(" p.Main "))
        .noneMatch(line -> line.contains(" picocli."));
  }

  @EachJdk
  void readingAConfigurationLeavesTheLogManagerToTheProgram(Jdk jdk) {
    Shell shell = new Shell(jdk, directory);
    Programs.main(
            """
            System.setProperty("java.util.logging.manager", "p.Manager");
            show(java.util.logging.LogManager.getLogManager().getClass().getName());
            """,
            "package p; public class Manager extends java.util.logging.LogManager {}")
        .writeTo(directory.resolve("app.jar"));
    shell.write(
        "layers.json",
        "{\"layers\": {\"app\": {\"classpath\": [\"app.jar\"], \"main\": \"p.Main\"}}}");

    assertThat(shell.sandbox("run", "--config", "layers.json").success()).isEqualTo("p.Manager\n");
  }

  @Test
  void theScriptOverwritesNoVariableOfTheApplication() {
    Shell shell = new Shell(Jdk.current(), directory);
    Programs.main("show(new TreeMap<>(System.getenv()).subMap(\"a\", \"{\"));")
        .writeTo(directory.resolve("app.jar"));
    List.of("key", "cache", "entry", "options", "java", "jar", "self", "state")
        .forEach(name -> shell.env(name, "mine"));

    assertThat(shell.sameAsJava("-cp", "app.jar", "p.Main").out()).contains("key=mine");
  }
}
