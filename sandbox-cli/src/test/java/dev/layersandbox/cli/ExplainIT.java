package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainIT {
  /** Each statement fails, and the errors end the run as one chain of causes. */
  private static String failing(String... statements) {
    StringBuilder code = new StringBuilder("Throwable last = null;\n");
    for (String statement : statements) {
      code.append("try { ")
          .append(statement)
          .append("; } catch (Throwable e) { last = last == null ? e : e.initCause(last); }\n");
    }
    return code + "throw last;";
  }

  @EachJdk
  void errorsBetweenLoadersAreExplainedAfterTheTrace(Jdk jdk, @TempDir Path dir) {
    Shell shell = new Shell(jdk, dir);
    Path types =
        JarBuilder.of(
                "package t; public class Cast {}",
                "package t; public class Passed {}",
                "package t; public interface Service {}")
            .writeTo(dir.resolve("types.jar"));
    JarBuilder.of("package lib; public class Lib {}").writeTo(dir.resolve("old.jar"));
    Path newer =
        JarBuilder.of(
                "package lib; public class Lib { public static int field;"
                    + " public static void method(int i) {} }",
                "package below; public class Below {}")
            .writeTo(dir.resolve("new.jar"));
    Path above =
        JarBuilder.of(
                "package p; public class Split { static void hidden() {} }",
                """
                package up; public class Up implements t.Service {
                  public static Object make() { return new t.Cast(); }
                  public static void take(t.Passed passed) { new t.Passed(); }
                  public static void reachDown() { new below.Below(); }
                }""")
            .against(types, newer)
            .writeTo(dir.resolve("above.jar"));
    Programs.main(
            failing(
                "up.Up.reachDown()",
                "show((t.Cast) up.Up.make())",
                "up.Up.take(new t.Passed())",
                "lib.Lib.method(1)",
                "show(lib.Lib.field)",
                "Split.hidden()",
                "ServiceLoader.load(t.Service.class).findFirst()"))
        .file("META-INF/services/t.Service", "up.Up")
        .against(types, newer, above)
        .writeTo(dir.resolve("main.jar"));
    JarBuilder.of("package t; public class Cast {}").explodeTo(dir.resolve("unreadable"));
    shell.write(
        "layers.json",
        """
        {"layers": {
          "base": {"classpath": ["above.jar", "types.jar"]},
          "other": {"classpath": ["./unreadable"]},
          "x": {"parents": ["base"], "main": "p.Main",
                "classpath": ["main.jar", "types.jar", "old.jar", "new.jar"]}}}""");

    Shell.Result result = shell.sandbox("run", "--config", "layers.json");

    String both = " is defined by several loaders, and each makes another type defined by ";
    assertThat(result.status()).isEqualTo(1);
    assertThat(words(result.err()))
        .containsSubsequence(
            "Caused by: java.lang.ClassNotFoundException",
            "class t.Service" + both,
            "package p is split between loaders",
            "taken from x/app, from old.jar other copy new.jar in x/app",
            "which has public static int field",
            "which has public static void method(int)",
            "class t.Passed" + both,
            "class t.Cast" + both,
            "base/app, from types.jar",
            "class below.Below is not visible from base/app",
            "fix move new.jar up to base/app")
        .contains("x/app, from types.jar")
        .doesNotContain("may not", "other/app");
  }

  @EachJdk
  void aClassThatChangedShapeIsShownBesideItsOtherCopy(Jdk jdk, @TempDir Path dir) {
    Path compiled =
        JarBuilder.of(
                "package q; public interface Api {}",
                "package q; public class Kind { public static void m() {} }",
                "package q; public class Made {}",
                "package q; public class Still { public static int f; public static void m() {} }",
                "package q; public class Caller { public static void call(Api api) {} }")
            .writeTo(dir.resolve("compiled.jar"));
    Path changed =
        JarBuilder.of(
                "package q; public interface Api { void added(); }",
                "package q; public interface Kind { static void m() {} }",
                "package q; public abstract class Made {}",
                "package q; public class Still { public int f; public void m() {} }",
                "package q; public class Caller { public static void call(Api a) { a.added(); } }")
            .writeTo(dir.resolve("changed.jar"));
    Path main =
        Programs.main(
                failing(
                    "q.Caller.call(new q.Api() {})",
                    "q.Kind.m()",
                    "new q.Made()",
                    "show(q.Still.f)",
                    "q.Still.m()"))
            .against(compiled)
            .writeTo(dir.resolve("main.jar"));

    Shell.Result result =
        new Shell(jdk, dir).sandbox("run", "-cp", Shell.path(main, changed, compiled), "p.Main");

    assertThat(words(result.err()))
        .containsSubsequence(
            "the copies of class q.Still do not agree",
            "declares public void m()",
            "declares public static void m()",
            "declares public static int f",
            "declares public abstract class",
            "declares public interface",
            "the copies of class q.Api do not agree one copy app/app, from changed.jar",
            "declares public abstract void added() other copy compiled.jar in app/app",
            "declares no added");
  }

  @Test
  void aFileFromWhichTheJvmMakesNoClassIsSaidToBeSo(@TempDir Path dir) throws IOException {
    Shell shell = new Shell(Jdk.current(), dir);
    Path classes = dir.resolve("classes");
    JarBuilder.of(
            "package p; class Gone {}",
            "package p; class Orphan extends Gone {}",
            "package p; class Future {}",
            "package p; class Fine {}")
        .explodeTo(classes);
    Files.move(classes.resolve("p/Gone.class"), classes.resolve("Moved.class"));
    shell.write("classes/Junk.class", "junk");
    byte[] future = Files.readAllBytes(classes.resolve("p/Future.class"));
    future[7] = 44 + 80;
    Files.write(classes.resolve("p/Future.class"), future);

    Shell.Result result =
        shell.sandbox(
            "explain", "-cp", "classes", "Junk", "Moved", "p.Orphan", "p.Future", "p.Fine");

    assertThat(words(result.out()))
        .containsSubsequence(
            "cannot load it is not a valid class file",
            "cannot load the file holds class p.Gone",
            "cannot load its supertype p.Gone is not visible from app/app",
            "cannot load it was compiled for Java 80")
        .doesNotContainPattern("class p.Fine.*cannot load");
  }

  @Test
  void nothingIsAddedWhereLoadersAreNotTheCause(@TempDir Path dir) {
    Shell shell = new Shell(Jdk.current(), dir);
    Path compiled =
        JarBuilder.of(
                "package q; public class Lib { public static int f; public static void m() {} }",
                "package q; public class Gone {}")
            .writeTo(dir.resolve("compiled.jar"));
    JarBuilder lib = JarBuilder.of("package q; public class Lib {}");
    Path main =
        Programs.main(
                failing(
                    "show((Integer) (Object) \"\")",
                    "q.Lib.m()",
                    "show(q.Lib.f)",
                    "Runnable.class.cast(new q.Lib())",
                    "Main.class.cast(new q.Lib())",
                    "throw new NoClassDefFoundError(\"q/Gone\")"))
            .against(compiled)
            .writeTo(dir.resolve("main.jar"));
    String path =
        Shell.path(main, lib.writeTo(dir.resolve("a.jar")), lib.writeTo(dir.resolve("b.jar")));

    assertThat(shell.sameAsJava("-cp", path, "p.Main").err()).contains("NoSuchFieldError");
  }

  @Test
  void namesAreToldApartAndOneThatIsMissingGivesStatus1(@TempDir Path dir) {
    Shell shell = new Shell(Jdk.current(), dir);
    JarBuilder.of("package p; class C {}").file("app.xml", "").writeTo(dir.resolve("c.jar"));
    JarBuilder.of("module idle {}", "package i; class I {}").writeTo(dir.resolve("idle.jar"));
    shell.write("layers.json", "{\"layers\": {\"x\": {\n\"classpath\": [\"c.jar\"]}}}");

    Shell.Result result =
        shell.sandbox(
            "explain",
            "--config",
            "layers.json",
            "-p",
            "idle.jar",
            "p/C.class",
            "app.xml",
            "a/b.txt",
            "i.I");

    assertThat(result.status()).isEqualTo(1);
    assertThat(words(result.out()))
        .containsSubsequence(
            "class p.C, as seen from x/app",
            "listed at layers.json:2:",
            "resource app.xml, as seen",
            "resource a/b.txt is not visible",
            "class i.I is not visible",
            "fix add --add-modules idle",
            "search paths x/app c.jar");
  }

  @Test
  void structureIsReadWithoutInitialising(@TempDir Path dir) {
    Path jar =
        JarBuilder.of(
                """
                package p; public abstract class C extends Thread implements Cloneable {
                  static { System.exit(9); }
                  protected static final long BIG = 1L << 40;
                  Runnable task = () -> {};
                  abstract int[] size(String... of);
                }""")
            .writeTo(dir.resolve("c.jar"));

    String out =
        new Shell(Jdk.current(), dir)
            .sandbox("explain", "--structure", "-cp", jar, "p.C", "java.lang.Thread.State")
            .success();

    assertThat(words(out))
        .containsSubsequence(
            "defined by app/app",
            "kind class modifiers public abstract",
            "superclass java.lang.Thread interfaces java.lang.Cloneable",
            "fields protected static final long BIG java.lang.Runnable task",
            "abstract int[] size(java.lang.String[])",
            "defined by Bootstrap",
            "kind enum modifiers public static final")
        .contains("Long 1099511627776", "Methodref java/lang/System.exit:(I)V", "InvokeDynamic");
  }

  @Test
  void checkFindsWhatOnlyLoadingShowsAndRunsNothing(@TempDir Path dir) {
    Shell shell = new Shell(Jdk.current(), dir);
    JarBuilder.of("package p; public class NoMain { static { System.exit(9); } }")
        .manifest("Main-Class", "p.NoMain")
        .manifest("Enable-Native-Access", "ALL-UNNAMED")
        .manifest("Launcher-Agent-Class", "p.NoMain")
        .writeTo(dir.resolve("main.jar"));
    byte[] future = JarBuilder.of("package f; class F {}").entries().get("f/F.class");
    future[7] = 44 + 80;
    JarBuilder.of()
        .file("f/F.class", future)
        .manifest("Add-Opens", "java.base/java.lang")
        .writeTo(dir.resolve("future.jar"));
    shell.write("classes/data/keep", "");
    shell.write(
        "layers.json",
        """
        {"layers": {
          "lib": {"classpath": ["future.jar", "./classes"], "policy": {"write": ["classes/data"]}},
          "lost": {"main": "p.Absent", "classpath": ["main.jar"]},
          "x": {}},
         "watch": [{"directory": "absent", "parents": ["lbi"]}]}""");

    Shell.Result result =
        shell.sandbox("check", "--config", "layers.json", "--layer", "x", "--jar", "main.jar");

    assertThat(result.status()).as(result.err()).isEqualTo(1);
    assertThat(words(result.out()))
        .contains(
            "class p.NoMain has no main method",
            "main class p.Absent is not in the layer",
            "future.jar has classes for Java 80",
            "Add-Opens in future.jar is ignored",
            "Enable-Native-Access in main.jar is ignored because a jar grants itself nothing",
            "Launcher-Agent-Class in main.jar is ignored because an agent",
            "write access to classes/data cannot be granted",
            "absent is not a directory that can be watched",
            "there is no parent layer \"lbi\"");
  }

  @Test
  void checkTakesAWholeFileAndPointsOutTheJdksPackagesInEveryDelegation(@TempDir Path dir) {
    Shell shell = new Shell(Jdk.current(), dir);
    JarBuilder.of()
        .file("java/lang/String.class", "")
        .file("java/own/A.class", "")
        .writeTo(dir.resolve("s.jar"));
    shell.write(
        "layers.json",
        """
        {"layers": {
          "a": {"classpath": ["s.jar"]},
          "b": {"platform": ["s.jar"], "delegation": "parent-first"},
          "c": {"classpath": ["s.jar"], "delegation": "child-first"}}}""");
    shell.write("drop/keep", "");
    shell.write("server.json", "{\"watch\": [{\"directory\": \"drop\"}]}");

    String out = words(shell.sandbox("check", "--config", "layers.json").success());

    for (String layer : List.of("a", "b", "c")) {
      assertThat(out)
          .containsPattern(
              "layer \"" + layer + "\": s.jar [^:]* the JDK [^:]* java.lang, java.own");
    }
    assertThat(shell.sandbox("check", "--config", "server.json").success()).startsWith("0 errors");
  }

  /** Leaves out the layout and the test's directory. */
  private static String words(String text) {
    return text.replaceAll("(?<=\\s)/\\S*/junit[^/]*/", "").replaceAll("\\s+", " ");
  }
}
