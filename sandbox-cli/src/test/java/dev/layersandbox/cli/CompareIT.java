package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import dev.layersandbox.fixtures.RealJars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompareIT {
  @TempDir Path directory;

  private Shell shell() {
    return new Shell(Jdk.current(), directory);
  }

  @Test
  void predictsWhatTwoGuavasThrowOnAClassPathWhileTheLayersWork() throws IOException {
    Shell shell = shell();
    Path oldGuava = RealJars.only("com.google.guava:guava:20.0");
    Path newGuava = RealJars.only("com.google.guava:guava:33.4.0-jre");
    Path modern =
        JarBuilder.of(
                "package modern; public class Modern { public static String text() { return com.google.common.base.Strings.lenientFormat(\"%s\", \"new\"); } }")
            .against(newGuava)
            .writeTo(shell.file("modern.jar"));
    Path legacy =
        Programs.main(
                "show(modern.Modern.text()); show(com.google.common.base.Objects.toStringHelper(\"old\"));")
            .against(oldGuava, modern)
            .writeTo(shell.file("legacy.jar"));
    shell.write(
        "layers.json",
        """
        {"layers": {
          "base": {"classpath": ["modern.jar", "%s"]},
          "app": {"parents": ["base"], "classpath": ["legacy.jar", "%s"], "main": "p.Main"}}}
        """
            .formatted(newGuava, oldGuava));
    String missing = "com.google.common.base.Objects.toStringHelper(java.lang.String)";

    Shell.Result compared = shell.sandbox("compare", "--config", "layers.json", "--run");

    assertThat(compared.status()).as(compared.err()).isEqualTo(1);
    List<String> lines = compared.lines();
    assertThat(lines.get(0)).isEqualTo("legacy.jar");
    assertThat(lines.get(1))
        .startsWith("  fails (classic): NoSuchMethodError")
        .endsWith("guava-33.4.0-jre.jar");
    assertThat(lines.get(2)).endsWith(missing);
    assertThat(lines.get(3)).contains("from p.Main.main(Main.java:");
    assertThat(compared.out())
        .doesNotContain("fails (layered)")
        .contains(
            "classic  exit status 1", "layered  exit status 0", "stdout, layered only\n    old{}")
        .contains(
            "com.google.common.base.Objects: classic guava-33.4.0-jre.jar, layered guava-20.0.jar");
    assertThat(lines).hasSizeLessThan(100);

    String printed = lines.get(lines.indexOf("The classic class path:") + 1).trim();
    assertThat(printed)
        .isEqualTo(
            Shell.path(
                modern.toRealPath(),
                newGuava.toRealPath(),
                legacy.toRealPath(),
                oldGuava.toRealPath()));
    assertThat(shell.java("-cp", printed, "p.Main").err())
        .contains("java.lang.NoSuchMethodError", "toStringHelper");
  }

  @Test
  void aHealthyApplicationHasNothingThatWouldFail() {
    List<Path> jars =
        RealJars.of("com.puppycrawl.tools:checkstyle:10.21.1", "com.h2database:h2:2.3.232");

    String report =
        shell()
            .sandbox(
                "compare",
                "java",
                "-Xmx1g",
                "--patch-module",
                "a=b",
                "-cp",
                Shell.path(jars.toArray()),
                "com.puppycrawl.tools.checkstyle.Main",
                "-p",
                "x",
                "--json")
            .success();

    assertThat(report).contains("\"fails\": 0", "\"differs\": 0", "h2-2.3.232.jar");
  }

  @Test
  void bothRunsGetTheArgumentsThePolicyAndNoInput() {
    Shell shell = shell().input("typed");
    shell.write("granted", "yes");
    shell.write("secret", "no");
    Programs.main(
            """
            for (String name : args) show(attempt(() -> text(new FileInputStream(name))));
            show(System.in.read());
            """)
        .writeTo(shell.file("app.jar"));

    String report =
        shell
            .sandbox(
                "compare",
                "--json",
                "--allow-read=granted",
                "-cp",
                "app.jar",
                "p.Main",
                "--run",
                "--",
                "granted",
                "secret")
            .success();

    assertThat(report)
        .contains(
            "\"differ\": false",
            "\"classesLoaded\": 1",
            "\"stdout\": \"yes\\nSecurityException\\n-1\\n\"");
  }

  @Test
  void theClassicRunMayDoNoMoreThanTheMainLayer() throws IOException {
    Shell shell = shell();
    Files.createDirectory(shell.file("lib"));
    Programs.main(
            """
            for (String name : args) show(attempt(() -> { new FileOutputStream(name, true).close(); return name; }));
            show(attempt(() -> { Locale.setDefault(Locale.FRANCE); return "set"; }));
            """)
        .writeTo(shell.file("lib/app.jar"));
    shell.write(
        "layers.json",
        """
        {"layers": {
          "base": {"policy": "all"},
          "web": {"parents": ["base"], "classpath": ["lib/*"], "main": "p.Main",
                  "policy": {"write": ["."], "deny": {"write": ["denied"]}}}}}
        """);

    String report =
        shell
            .sandbox(
                "compare",
                "--config",
                "layers.json",
                "--run",
                "--json",
                "--",
                "granted",
                "denied",
                "layers.json",
                "lib/new.jar")
            .success();

    assertThat(report)
        .contains("\"differ\": false", "granted\\n" + "SecurityException\\n".repeat(4));
  }

  @Test
  void aProgramThatDoesNotEndIsStoppedAndLeavesNoFiles() throws IOException {
    Path temp = Files.createDirectory(directory.resolve("temp"));
    Shell shell = shell().env("JDK_JAVA_OPTIONS", "-Djava.io.tmpdir=" + temp);
    Programs.main("Thread.sleep(Long.MAX_VALUE);").writeTo(shell.file("app.jar"));

    Shell.Result result =
        shell.sandbox("compare", "--run", "--timeout", "1", "-cp", "app.jar", "p.Main");

    assertThat(result.out())
        .contains("classic  stopped at the time limit", "layered  stopped at the time limit");
    assertThat(temp).isEmptyDirectory();
  }
}
