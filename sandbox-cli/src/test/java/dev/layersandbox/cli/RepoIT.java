package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepoIT {
  @TempDir Path directory;

  private Path library(String version) {
    return JarBuilder.of("module lib { exports q; }", "package q; public class Library {}")
        .version(version)
        .writeTo(directory.resolve("lib-" + version + ".jar"));
  }

  @Test
  void addedJarsAreListedAndRunFromTheStoreOnceTheOriginalsAreGone() throws IOException {
    Shell shell = new Shell(Jdk.current(), directory);
    Path older = library("1.9");
    Path newer = library("1.10");
    Path app =
        Programs.main(
                "show(q.Library.class.getModule().getDescriptor().toNameAndVersion());",
                "module app { requires lib; }")
            .against(older)
            .version("1.0")
            .writeTo(directory.resolve("app.jar"));

    assertThat(shell.sandbox("repo", "add", app, newer, older).success())
        .isEqualTo("added app@1.0\nadded lib@1.10\nadded lib@1.9\n");
    for (Path original : new Path[] {app, older, newer}) {
      Files.delete(original);
    }

    assertThat(shell.sandbox("repo", "list").success().lines().map(line -> line.split(" ", 2)[0]))
        .containsExactlyInAnyOrder("app@1.0", "lib@1.9", "lib@1.10");
    assertThat(shell.sandbox("run", "--module", "app/p.Main"))
        .isEqualTo(new Shell.Result(0, "lib@1.9\n", ""));
  }

  @Test
  void aFileThatIsNoJarIsRefusedWithStatus2AndTheOthersAreAdded() {
    Shell shell = new Shell(Jdk.current(), directory);
    shell.write("notes.jar", "some text");

    Shell.Result result = shell.sandbox("repo", "add", "notes.jar", library("1.0"));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("notes.jar is damaged or is not a jar").hasLineCount(1);
    assertThat(shell.sandbox("repo", "list").success()).startsWith("lib@1.0 ").hasLineCount(1);
  }
}
