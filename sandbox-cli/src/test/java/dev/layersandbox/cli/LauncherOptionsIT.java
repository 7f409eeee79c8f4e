package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The options of {@code java} keep their meaning, and arguments reach the application as given. */
class LauncherOptionsIT {
  private static final List<String> AWKWARD =
      List.of(
          "two words",
          "",
          "'single' \"double\"",
          "$(touch ran) `touch ran` $HOME",
          "@options",
          "@@x",
          "-J-Xmx1",
          "-ea",
          "-Dx=y",
          "--",
          "--help",
          "*",
          "back\\slash\nline",
          "grüße");

  @TempDir static Path directory;

  @BeforeAll
  static void build() {
    Programs.main("for (String argument : args) show(\"<\" + argument + \">\");", "module echo {}")
        .manifest("Main-Class", "p.Main")
        .writeTo(directory.resolve("echo.jar"));
    Programs.main(
            """
            for (String name : args) show(System.getProperty(name));
            show(Main.class.desiredAssertionStatus());
            """)
        .writeTo(directory.resolve("properties.jar"));
  }

  private static Shell shell() {
    return new Shell(Jdk.current(), directory);
  }

  private static String echoed(List<String> arguments) {
    return "<" + String.join(">\n<", arguments) + ">\n";
  }

  @Test
  void argumentsAfterEachKindOfMainAreUntouched() {
    shell().write("second-jvm", "-J-Xss2m");
    for (List<String> main :
        List.of(
            List.of("-cp", "echo.jar", "p.Main"),
            List.of("-ea", "-jar", "echo.jar"),
            List.of("-J-Xss2m", "-p", "echo.jar", "--module=echo/p.Main"),
            List.of("@second-jvm", "-p", "echo.jar", "-m", "echo/p.Main"))) {
      assertThat(shell().allowingAll(main, AWKWARD))
          .as("%s", main)
          .isEqualTo(new Shell.Result(0, echoed(AWKWARD), ""));
    }
    assertThat(directory.resolve("ran")).doesNotExist();
  }

  @Test
  void argumentsAfterAMainThatIsInAnArgumentFileAreUntouched() {
    shell().write("whole", "-cp echo.jar p.Main 'from the file'");

    assertThat(shell().sameAsJava("@whole", "-ea", "-J-Xmx1", "@whole").success())
        .isEqualTo(echoed(List.of("from the file", "-ea", "-J-Xmx1", "@whole")));
  }

  @Test
  void argumentsAfterTwoDashesGoToTheMainOfAConfiguration() {
    shell()
        .write(
            "echo.json",
            "{\"layers\": {\"app\": {\"classpath\": [\"echo.jar\"], \"main\": \"p.Main\"}}}");
    List<String> arguments = List.of("-ea", "--help", "com.x.Tool", "@x");

    assertThat(shell().sandbox("run", "--config", "echo.json", "--", arguments).success())
        .isEqualTo(echoed(arguments));
  }

  @Test
  void anArgumentFileHasTheSyntaxOfJava() {
    shell()
        .write(
            "syntax",
            """
            # a comment
            -Da="two words" '-Db=tab\\there'
            -Dc=back\\slash -Dd="joined \\
                up"
            -ea
            -cp properties.jar
            """);

    assertThat(shell().sameAsJava("@syntax", "p.Main", "a", "b", "c", "d").success())
        .isEqualTo("two words\ntab\there\nback\\slash\njoined up\ntrue\n");
  }

  @Test
  void propertiesAndAssertionSwitchesApply() {
    List<String> main = List.of("-cp", "properties.jar", "p.Main", "a", "b", "c");

    assertThat(shell().sameAsJava("-Da=1=2", "-Db", "-Dc=old", "-Dc=$(new)", main).success())
        .isEqualTo("1=2\n\n$(new)\nfalse\n");
    assertThat(shell().sameAsJava("-ea:p...", main).success()).endsWith("true\n");
    assertThat(shell().sameAsJava("-ea", "-da:p.Main", main).success()).endsWith("false\n");
  }

  @EachJdk
  void propertiesThatTheJdkReadsAsItStartsTakeEffect(Jdk jdk) {
    Programs.main(
            """
            show(Locale.getDefault() + " " + TimeZone.getDefault().getID());
            show(java.nio.charset.Charset.defaultCharset());
            show(java.util.concurrent.ForkJoinPool.getCommonPoolParallelism());
            """)
        .writeTo(directory.resolve("early.jar"));

    assertThat(
            new Shell(jdk, directory)
                .sameAsJava(
                    "-Duser.language=fr",
                    "-Duser.country=CA",
                    "-Duser.timezone=Asia/Tokyo",
                    "-Dfile.encoding=ISO-8859-1",
                    "-Djava.util.concurrent.ForkJoinPool.common.parallelism=7",
                    List.of("-cp", "early.jar", "p.Main"))
                .success())
        .isEqualTo("fr_CA Asia/Tokyo\nISO-8859-1\n7\n");
  }

  @Test
  void aJvmOptionReachesTheJvmThroughTheScriptAndThroughJavaJar() throws IOException {
    Programs.main("show(Runtime.getRuntime().maxMemory() <= 48 << 20); System.exit(7);")
        .writeTo(directory.resolve("heap.jar"));
    List<String> run = List.of("run", "-J-Xmx48m", "-cp", "heap.jar", "p.Main");
    Path link =
        Files.createSymbolicLink(
            directory.resolve("linked sandbox"), Shell.DISTRIBUTION.resolve("bin/sandbox"));

    assertThat(shell().run(link, run))
        .isEqualTo(shell().java("-jar", Shell.DISTRIBUTION.resolve("lib/sandbox.jar"), run))
        .isEqualTo(new Shell.Result(7, "true\n", ""));
    Files.delete(link);
  }

  @Test
  void aWildcardStandsForTheJarsOfOneDirectory() {
    Programs.main(
            """
            for (String name : List.of("a", "b", "c", "d")) show(Main.class.getResource("/" + name) != null);
            """)
        .file("a", "")
        .writeTo(directory.resolve("lib/a.jar"));
    JarBuilder.of().file("b", "").writeTo(directory.resolve("lib/b.JAR"));
    JarBuilder.of().file("c", "").writeTo(directory.resolve("lib/c.zip"));
    JarBuilder.of().file("d", "").writeTo(directory.resolve("lib/below/d.jar"));

    assertThat(shell().sameAsJava("-cp", "lib/*", "p.Main").success())
        .isEqualTo("true\ntrue\nfalse\nfalse\n");
  }

  @EachJdk
  void addOpensExportsAndReadsChangeTheModulesThatTheyName(Jdk jdk) {
    JarBuilder.of(
            "module lib {}",
            "package opened; public class A { private static int secret = 1; }",
            "package exported; public class B { public static int open = 2; }",
            "package closed; public class C { public static int hidden = 3; }")
        .writeTo(directory.resolve("mods/lib.jar"));
    Programs.main(
            """
            java.lang.reflect.Field secret = Class.forName("opened.A").getDeclaredField("secret");
            secret.setAccessible(true);
            show(secret.get(null));
            show(Class.forName("exported.B").getField("open").get(null));
            show(attempt(() -> Class.forName("closed.C").getField("hidden").get(null)));
            Module app = Main.class.getModule();
            show(app.canRead(secret.getDeclaringClass().getModule()));
            show(Object.class.getModule().isOpen("java.lang", app));
            show(Object.class.getModule().isOpen("java.util", app));
            """,
            "module app {}")
        .writeTo(directory.resolve("mods/app.jar"));

    assertThat(
            new Shell(jdk, directory)
                .sameAsJava(
                    List.of("-p", "mods", "--add-modules", "lib", "--add-reads", "app=lib"),
                    List.of("--add-opens", "lib/opened=app", "--add-exports=lib/exported=app"),
                    List.of("--add-opens=java.base/java.lang=app", "-m", "app/p.Main"))
                .success())
        .isEqualTo("1\n2\nIllegalAccessException\ntrue\ntrue\nfalse\n");
  }
}
