package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code run --learn}. */
class LearnIT {
  private static final String READ = "show(Files.readAllLines(Paths.get(args[0])));";

  @TempDir Path directory;
  private Shell shell;

  @BeforeEach
  void writeData() {
    shell = new Shell(Jdk.current(), directory);
    shell.write("data/in.txt", "in");
    shell.write("data/other.txt", "other");
  }

  @Test
  void aClassPathAJarAndAModulePathAreEachWrittenAsALayer() throws IOException {
    Programs.main(READ).manifest("Main-Class", "p.Main").writeTo(shell.file("app.jar"));
    Programs.main(READ, "module m { requires n; }")
        .against(JarBuilder.of("module n {}").writeTo(shell.file("mods/n.jar")))
        .writeTo(shell.file("mods/m.jar"));
    String policy = "'policy':{'read':['data/in.txt']}}}}";
    String plain = "{'layers':{'app':{'classpath':['app.jar'],'main':'p.Main'," + policy;

    assertThat(learnedAndObeyed("-cp", "app.jar", "p.Main")).isEqualTo(plain);
    assertThat(learnedAndObeyed("-jar", "app.jar")).isEqualTo(plain);
    assertThat(learnedAndObeyed("-p", "mods", "-m", "m/p.Main"))
        .isEqualTo(
            "{'layers':{'app':{'modules':['mods/m.jar','mods/n.jar'],'main':'m/p.Main'," + policy);
  }

  @Test
  void aLibraryBorrowsFromItsCallerAndLearnsOnlyWhatItDoesAlone() throws IOException {
    Path library =
        JarBuilder.of(
                """
                package q;
                import java.nio.file.*;
                public class Library {
                  static final boolean OWN = Files.exists(Paths.get("own.txt"));
                  public static Object read(String name) throws Exception {
                    return Files.readAllLines(Paths.get(name));
                  }
                }
                """)
            .writeTo(shell.file("library.jar"));
    Programs.main("show(q.Library.read(args[0]));").against(library).writeTo(shell.file("app.jar"));
    shell.write(
        "given.json",
        """
        { "layers": {
          "app": { "parents": ["lib"], "classpath": ["app.jar"], "main": "p.Main" },
          "lib": { "classpath": ["library.jar"] } } }
        """);

    assertThat(learnedAndObeyed("--config", "given.json", "--"))
        .isEqualTo(
            "{'layers':{'lib':{'classpath':['library.jar'],"
                + "'policy':{'read':['./own.txt'],'library':true}},"
                + "'app':{'parents':['lib'],'classpath':['app.jar'],'main':'p.Main',"
                + "'policy':{'read':['data/in.txt']}}}}");
  }

  @Test
  void manyFilesBecomeTheirDirectoryButNeverTheHomeDirectoryOrTheRoot() throws IOException {
    Programs.main(
            """
            for (int i = 0; i < 5; i++) {
              Files.write(Paths.get("home", "file" + i), new byte[0]);
              Files.write(Paths.get("home/out", "file" + i), new byte[0]);
            }
            Files.delete(Files.createFile(Paths.get("home/gone")));
            new File("home").list();
            new File("/").list();
            """)
        .writeTo(shell.file("app.jar"));
    Files.createDirectories(shell.file("home/out"));

    Shell.Result result = learn("-J-Duser.home=" + shell.file("home"), "-cp", "app.jar", "p.Main");

    assertThat(learned())
        .contains("'home/file0'", "'home/gone'", "'home/out'")
        .doesNotContain("'/'", "home'", "'.'", "out/file");
    assertThat(result.err())
        .contains(
            "it asked to read / itself", "it asked to read " + shell.file("home") + " itself");
  }

  @Test
  void probesForMissingFilesDoNotGrantTheirDirectory() throws IOException {
    Programs.main("for (int i = 0; i < 8; i++) show(new File(\"data/missing\" + i).exists());")
        .writeTo(shell.file("app.jar"));

    learn("-cp", "app.jar", "p.Main").success();

    assertThat(learned()).contains("'data/missing7'").doesNotContain("data'");
  }

  @EachJdk
  void fullTrustIsFlaggedWithItsCallerAndTheFileWorks(Jdk jdk) throws IOException {
    shell = new Shell(jdk, directory).env("LEARN_ME", "variable");
    Programs.main(
            """
            Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe").setAccessible(true);
            show(attempt(() -> { System.loadLibrary("absent"); return 0; }));
            show(new ProcessBuilder("true").start().waitFor());
            show(System.getenv("LEARN_ME"));
            """)
        .writeTo(shell.file("app.jar"));

    Shell.Result result = learn("-cp", "app.jar", "p.Main");

    assertThat(result.err())
        .startsWith("Learning: the application runs unconfined")
        .containsPattern("\"unsafe\" is full trust: .*theUnsafe\n  asked by  p.Main.main")
        .containsPattern("\"native\" is full trust: .*absent\n  asked by  p.Main.lambda")
        .containsPattern("\"exec\" is full trust: .*true\n  asked by  p.Main.main");
    assertThat(learned()).contains("'env':['LEARN_ME']", "'native':true", "'unsafe':true");
    assertThat(shell.sandbox("run", "--config", "learned.json"))
        .isEqualTo(new Shell.Result(0, "UnsatisfiedLinkError\n0\nvariable\n", ""));
  }

  @Test
  void aSecondRunAddsToTheFileEvenIfItHalts() throws IOException {
    Programs.main(READ + "Runtime.getRuntime().halt(3);").writeTo(shell.file("app.jar"));

    assertThat(learn("-cp", "app.jar", "p.Main", "data/in.txt").status()).isEqualTo(3);
    assertThat(learn("--config", "learned.json", "--", "data/other.txt").status()).isEqualTo(3);

    assertThat(learned()).contains("'read':['data/in.txt','data/other.txt']");
  }

  @Test
  void aFileThatIsNoConfigurationIsNotOverwrittenAndNothingRuns() {
    Programs.main("show(1);").writeTo(shell.file("app.jar"));

    for (String content : List.of("notes", "{ \"name\": \"a package\" }", "{}", "[]")) {
      Path file = shell.write("learned.json", content);

      assertThat(learn("-cp", "app.jar", "p.Main"))
          .isEqualTo(
              new Shell.Result(
                  125,
                  "",
                  """
                  --learn: learned.json exists and is not a configuration
                    fix  choose another name
                  """));
      assertThat(file).hasContent(content);
    }
  }

  @Test
  void allowingAllKeepsTheDenialsAndSoListsTheGrants() throws IOException {
    Programs.main(READ).writeTo(shell.file("app.jar"));

    assertThat(
            learnedAndObeyed(
                "--allow-all", "--deny-read=data/other.txt", "-cp", "app.jar", "p.Main"))
        .contains("'policy':{'read':['data/in.txt'],'deny':{'read':['data/other.txt']}}");
  }

  @Test
  void overridesAreKept() throws IOException {
    Programs.main(READ, "module m { requires absent; }")
        .against(JarBuilder.of("module absent {}").writeTo(shell.file("stub.jar")))
        .writeTo(shell.file("m.jar"));
    String overrides = "'overrides':{'m':{'requires':['-absent']}}";
    shell.write("given.json", ("{'layers':{'app':{" + overrides + "}}}").replace('\'', '"'));

    assertThat(learnedAndObeyed("--config", "given.json", "-p", "m.jar", "-m", "m/p.Main"))
        .contains(overrides);
  }

  private Shell.Result learn(Object... arguments) {
    return shell.sandbox("run", "--learn", "learned.json", List.of(arguments));
  }

  /** Returns the file without white space, and with single quotes. */
  private String learned() throws IOException {
    return Files.readString(shell.file("learned.json")).replaceAll("\\s", "").replace('"', '\'');
  }

  private String learnedAndObeyed(Object... arguments) throws IOException {
    assertThat(learn(List.of(arguments), "data/in.txt").success()).isEqualTo("[in]\n");
    assertThat(shell.sandbox("run", "--config", "learned.json", "--", "data/in.txt"))
        .isEqualTo(new Shell.Result(0, "[in]\n", ""));
    assertThat(shell.sandbox("run", "--config", "learned.json", "--", "data/other.txt").err())
        .contains("layer \"app\" may not read " + shell.file("data/other.txt"));
    return learned();
  }
}
