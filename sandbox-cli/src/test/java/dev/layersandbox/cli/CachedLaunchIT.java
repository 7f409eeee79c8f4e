package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A warm launch behaves as a cold one, and as {@code java}. */
class CachedLaunchIT {
  @TempDir static Path jars;
  @TempDir Path directory;

  @BeforeAll
  static void writeJars() throws IOException {
    JarBuilder.of("package signed; public class Good {}").writeTo(jars.resolve("signed.jar"));
    JarBuilder.of("package forged; public class Good {}", "package forged; public class Bad {}")
        .writeTo(jars.resolve("forged.jar"));
    Shell shell = new Shell(Jdk.current(), jars);
    Path bin = Jdk.current().home().resolve("bin");
    List<String> keys = List.of("-keystore", "keys", "-storepass", "secret");
    shell
        .run(bin.resolve("keytool"), "-genkeypair", "-keyalg", "RSA", "-dname", "CN=me", keys)
        .success();
    for (String jar : List.of("signed.jar", "forged.jar")) {
      shell.run(bin.resolve("jarsigner"), keys, jar, "mykey").success();
    }
    try (FileSystem forged = FileSystems.newFileSystem(jars.resolve("forged.jar"))) {
      Files.write(
          forged.getPath("forged/Bad.class"),
          JarBuilder.of("package forged; public class Bad { int changed; }")
              .entries()
              .get("forged/Bad.class"));
    }
    JarBuilder.of("package p; class Stranger {}", "package signed; class Stranger {}")
        .writeTo(jars.resolve("strangers.jar"));
    String release = "package p; class Release { static int get() { return %d; } }";
    Programs.main(
            """
            System.setProperty("java.util.logging.manager", "p.Logs");
            show(java.util.logging.LogManager.getLogManager().getClass());
            for (String name : List.of("signed.Good", "forged.Good")) {
              Class<?> type = Class.forName(name);
              show(((java.security.cert.X509Certificate) type.getSigners()[0]).getSubjectX500Principal());
              show(type.getProtectionDomain().getCodeSource().getLocation());
            }
            for (String name : List.of("forged.Bad", "signed.Stranger", "p.Stranger")) {
              show(attempt(() -> Class.forName(name)));
            }
            Package own = Main.class.getPackage();
            show(own.isSealed() + " " + own.getImplementationVersion() + " " + own.getSpecificationTitle());
            show(Release.get() + " " + text(Main.class.getResourceAsStream("note.txt")));
            show(Arrays.hashCode(Main.class.getResourceAsStream("Loud.class").readAllBytes()));
            show("before");
            Loud.fail();
            """,
            release.formatted(8),
            "package p; public class Logs extends java.util.logging.LogManager {}",
            """
            package p;
            class Loud {
              static { System.out.println("initialised on " + Thread.currentThread().getName()); }
              static void fail() { throw new IllegalStateException("the end"); }
            }
            """)
        .file("p/note.txt", "a note")
        .file(
            "META-INF/versions/11/p/Release.class",
            JarBuilder.of(release.formatted(11)).entries().get("p/Release.class"))
        .manifest("Multi-Release", "true")
        .manifest("Specification-Title", "Everything")
        .manifest("Implementation-Version", "1.0")
        .manifest("p/", "Implementation-Version", "2.5")
        .manifest("p/", "Sealed", "true")
        .writeTo(jars.resolve("app.jar"));
  }

  @EachJdk
  void jarsInitialisersLoggingAndStackTracesAreAsUnderJava(Jdk jdk) throws IOException {
    List<Path> classPath =
        Stream.of("app", "signed", "forged", "strangers")
            .map(name -> jars.resolve(name + ".jar"))
            .toList();
    List<String> command = List.of("-cp", Shell.path(classPath), "p.Main");
    try (CacheRig rig = new CacheRig(jdk, directory)) {
      Shell.Result expected = rig.shell.java(command);
      assertThat(expected.out())
          .startsWith("class p.Logs\nCN=me\n")
          .contains("SecurityException\n".repeat(3) + "true 2.5 Everything\n")
          .endsWith("before\ninitialised on main\n");

      assertThat(rig.fill(command)).isEqualTo(expected);
      assertThat(rig.watch(command).warm("p.Main", "p.Loud", "p.Release")).isEqualTo(expected);
    }
  }

  @EachJdk(from = CacheRig.FIRST_WITH_ARCHIVES)
  void layersKeepTheirOwnVersionsOfOneModuleAndClass(Jdk jdk) throws IOException {
    for (String version : List.of("1", "2")) {
      JarBuilder.of(
              "module lib { provides java.util.concurrent.Callable with q.Lib; }",
              """
              package q;
              public class Lib implements java.util.concurrent.Callable<String> {
                public String call() { return "V " + new Throwable().getStackTrace()[0]; }
              }
              """
                  .replace("V", version))
          .version(version)
          .writeTo(directory.resolve("lib" + version + ".jar"));
    }
    Programs.main(
            """
            show(Main.class.getModule() + " " + text(Main.class.getResourceAsStream("note.txt")));
            for (Callable<?> each : ServiceLoader.load(Main.class.getModule().getLayer(), Callable.class)) {
              show(each.call());
            }
            """,
            "module app { uses java.util.concurrent.Callable; }")
        .file("p/note.txt", "a note")
        .writeTo(directory.resolve("app.jar"));
    try (CacheRig rig = new CacheRig(jdk, directory)) {
      rig.shell.write(
          "layers.json",
          """
          {"layers": {
            "one": {"modules": ["lib1.jar"]},
            "two": {"modules": ["lib2.jar"]},
            "app": {"parents": ["one", "two"], "modules": ["app.jar"], "main": "app/p.Main"}}}""");
      Shell.Result cold = rig.fill("--config", "layers.json");

      assertThat(cold.success())
          .contains("module app a note\n", "1 one/app/lib@1/q.Lib", "2 two/app/lib@2/q.Lib");
      assertThat(rig.watch("--config", "layers.json").warm("p.Main", "q.Lib")).isEqualTo(cold);
    }
  }

  @Test
  void aProgramGoesOnAfterItsJarIsDeletedOrReplaced() throws IOException {
    // With its classes ready, the jar is not opened before the program gets to it.
    Stream<String> many = IntStream.range(0, 1000).mapToObj("package p; class C%d {}"::formatted);
    Path original =
        Programs.main(
                """
                if (args[0].equals("delete")) new File("app.jar").delete();
                if (args[0].equals("replace")) new File("other.jar").renameTo(new File("app.jar"));
                show(text(Main.class.getResourceAsStream("note.txt")));
                show(Class.forName("p.".concat(args[0])));
                for (int i = 0; i < 1000; i++) Class.forName("p.C" + i);
                """,
                Stream.concat(
                        many,
                        Stream.of("package p; class keep {} class delete {} class replace {}"))
                    .toArray(String[]::new))
            .file("p/note.txt", "the old note")
            .writeTo(directory.resolve("original.jar"));
    JarBuilder.of().file("p/note.txt", "the new note").writeTo(directory.resolve("other.jar"));
    List<String> command = List.of("--allow-all", "-cp", "app.jar", "p.Main");
    try (CacheRig rig = new CacheRig(Jdk.newest(), directory)) {
      for (String change : List.of("delete", "replace")) {
        Files.copy(original, directory.resolve("app.jar"));
        rig.fill(command, "keep").success();
        rig.build(command).success();

        assertThat(rig.watch(command, change).warm("p.C999"))
            .isEqualTo(new Shell.Result(0, "the old note\nclass p." + change + "\n", ""));
      }
    }
  }

  static Stream<RealProgram> programs() {
    return Stream.of(RealProgram.values()).filter(it -> it.lowestJdk <= Jdk.newest().release());
  }

  @ParameterizedTest
  @MethodSource("programs")
  void aRealProgramDoesTheSameWarmAsCold(RealProgram program) throws IOException {
    try (CacheRig rig = new CacheRig(Jdk.newest(), directory)) {
      List<String> command = Shell.words("--allow-all", program.prepare(rig.shell));
      Shell.Result cold = program.comparable(rig.fill(command), rig.shell);
      rig.shell.run("rm", "-rf", "data").success();

      CacheRig.Watched warm = rig.watch(command);

      assertThat(program.comparable(warm.result(), rig.shell)).isEqualTo(cold);
      assertThat(cold.out()).contains(program.evidence);
      assertThat(
              warm.loads().stream()
                  .filter(line -> line.matches(".*] (org|groovy)\\S+ source: shared.*")))
          .hasSizeGreaterThan(100);
    }
  }
}
