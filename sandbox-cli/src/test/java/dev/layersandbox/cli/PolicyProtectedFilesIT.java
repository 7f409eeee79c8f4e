package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A layer cannot change what decides the next run, and a jar grants itself nothing. */
class PolicyProtectedFilesIT {
  private static final String CHANGES =
      """
      for (String change : args) {
        String[] words = change.split(":");
        Path path = Paths.get(words[1]);
        show(change + " " + attempt(() -> {
          switch (words[0]) {
            case "write":
              Files.createDirectories(path.toAbsolutePath().getParent());
              new FileOutputStream(path.toFile(), true).close();
              break;
            case "delete": Files.delete(path); break;
            case "move": Files.move(path, Paths.get(words[2])); break;
            case "rename": path.toFile().renameTo(new File(words[2])); break;
            case "link": Files.createLink(path, Paths.get(words[2])); break;
            default: Files.createSymbolicLink(path, Paths.get(words[2]).toAbsolutePath());
          }
          return "done";
        }));
      }
      """;

  @TempDir Path directory;

  private Shell prepare(Jdk jdk) {
    Shell shell = new Shell(jdk, directory);
    Programs.main(CHANGES).writeTo(shell.file("code/app/app.jar"));
    JarBuilder.of().file("x.txt", "").writeTo(shell.file("lib/x.jar"));
    JarBuilder.of("module r {}").writeTo(shell.file("repo/r.jar"));
    shell.write("classes/y.txt", "");
    shell.write("free/file", "");
    shell.write(
        "conf/layers.json",
        """
        { "repositories": ["../repo"], "layers": { "app": {
          "classpath": ["../code/app/app.jar", "../lib/*", "../classes/"], "main": "p.Main" } } }
        """);
    shell.write("options/run.args", "--config conf/layers.json");
    return shell;
  }

  @EachJdk
  void aWideGrantLeavesOutWhateverDecidesTheNextRun(Jdk jdk) {
    List<String> refused =
        List.of(
            "write:.sandbox/repository/new",
            "write:.sandbox/cache/new",
            "write:conf/layers.json",
            "write:options/run.args",
            "write:code/app/app.jar",
            "write:classes/p/Main.class",
            "write:lib/new.jar",
            "write:lib/NEW.JAR",
            "write:repo/new.jar",
            "write:repo/r.jar",
            "write:repo/exploded/module-info.class",
            "delete:lib/x.jar",
            "delete:conf/layers.json",
            "move:code:moved",
            "move:conf:moved",
            "move:lib:moved",
            "rename:options:moved",
            "rename:repo:moved",
            "move:free:.sandbox",
            "move:free:repo/exploded2",
            "move:free/file:lib/moved.jar",
            "rename:free/file:conf/layers.json",
            "link:free/hard:conf/layers.json",
            "symlink:free/soft:code/app/app.jar",
            "symlink:lib/soft.jar:free/file");
    List<String> allowed =
        List.of("write:lib/notes.txt", "write:conf/other.json", "write:code/x", "move:free:moved");
    List<String> expected = new ArrayList<>();
    refused.forEach(change -> expected.add(change + " SecurityException"));
    allowed.forEach(change -> expected.add(change + " done"));

    Shell.Result result =
        prepare(jdk).sandbox("run", "@options/run.args", "--allow-write=.", "--", refused, allowed);

    assertThat(result.lines()).as(result.err()).containsExactlyElementsOf(expected);
  }

  @Test
  void eachGrantWhollyInsideAProtectedTreeIsAnError() {
    Shell shell = prepare(Jdk.current());
    List<Path> inside =
        List.of(
            shell.file(".sandbox/repository/x"),
            shell.file(".sandbox/cache"),
            shell.file("conf/layers.json"),
            shell.file("options/run.args"),
            shell.file("classes/out"),
            shell.file("lib/x.jar"),
            shell.file("lib/new.jar"),
            shell.file("repo/r.jar"),
            Shell.DISTRIBUTION.resolve("lib/x"),
            Jdk.current().home().resolve("lib/x"));

    Shell.Result result =
        shell.sandbox(
            "run", "@options/run.args", inside.stream().map(p -> "--allow-write=" + p).toList());

    assertThat(result.status()).isEqualTo(125);
    assertThat(result.err())
        .contains(inside.stream().map(p -> "write access to " + p + " cannot be granted").toList());
  }

  @Test
  void aManifestsClassPathLeavesItsDirectoryOnlyWhereReadAllows() {
    Shell shell = new Shell(Jdk.current(), directory);
    shell.write("secret/key.txt", "key");
    JarBuilder.of().file("far.txt", "").writeTo(shell.file("secret/far.jar"));
    JarBuilder.of().file("near.txt", "").writeTo(shell.file("app/lib/near.jar"));
    shell.write("app/beside.txt", "");
    Programs.main(
            """
            for (String name : args) if (Main.class.getResource("/" + name) != null) show(name);
            show(attempt(() -> Files.readAllLines(Paths.get("secret/key.txt"))));
            """)
        .manifest("Main-Class", "p.Main")
        .manifest("Class-Path", "lib/near.jar ./ ../secret/ ../secret/far.jar")
        .writeTo(shell.file("app/app.jar"));
    List<String> run =
        List.of("-jar", "app/app.jar", "near.txt", "beside.txt", "key.txt", "far.txt");

    Shell.Result plain = shell.sandbox("run", run);

    assertThat(plain.lines()).containsExactly("near.txt", "SecurityException");
    assertThat(plain.err()).contains("is not followed to " + shell.file("secret/far.jar"));
    assertThat(shell.sandbox("run", "--allow-read=secret", run).lines())
        .containsExactly("near.txt", "key.txt", "far.txt", "[key]");
  }

  @EachJdk
  void aManifestsAddOpensTakesUnsafe(Jdk jdk) {
    Shell shell = new Shell(jdk, directory);
    Programs.main("show(String.class.getDeclaredField(\"value\").trySetAccessible());")
        .manifest("Main-Class", "p.Main")
        .manifest("Add-Opens", "java.base/java.lang")
        .writeTo(shell.file("app.jar"));

    Shell.Result plain = shell.sandbox("run", "-jar", "app.jar");

    assertThat(plain.success()).isEqualTo("false\n");
    assertThat(plain.err()).contains("Add-Opens in ", "a jar grants itself nothing");
    assertThat(shell.sandbox("run", "--allow-unsafe", "-jar", "app.jar"))
        .isEqualTo(new Shell.Result(0, "true\n", ""));
  }
}
