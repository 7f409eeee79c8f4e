package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Repairs and overrides under {@code run}, and what {@code check} says of them. */
class RepairsIT {
  private static final Pattern PRINTED_FILE = Pattern.compile("where FILE holds (.*)");
  private static final List<String> FAULTY_JARS =
      List.of("-p", "faulty", "--add-modules", "ALL-MODULE-PATH", "-cp", "main.jar");

  @TempDir static Path directory;

  @BeforeAll
  static void writeJarsWithEveryRepairableFault() {
    JarBuilder.of("package one; public class A {}", "public class Top {}")
        .file("javax/xml/parsers/DocumentBuilder.class", "a stale copy")
        .file("META-INF/services/java.lang.Runnable", "two.Task\nnowhere.Task")
        .writeTo(directory.resolve("faulty/char-1.jar"));
    JarBuilder.of(
            "package one; public class B {}",
            "package two; public class Task implements Runnable { public void run() {} }")
        .manifest("Automatic-Module-Name", "twin")
        .writeTo(directory.resolve("faulty/first.jar"));
    JarBuilder.of("package three; public class C {}")
        .manifest("Automatic-Module-Name", "twin")
        .writeTo(directory.resolve("faulty/second.jar"));
    Programs.main(
            """
            for (String name : args) show(Class.forName(name).getModule().getName());
            for (Runnable task : java.util.ServiceLoader.load(Runnable.class)) show(task.getClass());
            """,
            "package three; class Hidden {}")
        .writeTo(directory.resolve("main.jar"));
  }

  @EachJdk
  void everyClassOfRepairedJarsLoads(Jdk jdk) {
    Shell.Result result =
        new Shell(jdk, directory)
            .sandbox(
                "run",
                FAULTY_JARS,
                "p.Main",
                "one.A",
                "one.B",
                "Top",
                "three.C",
                "javax.xml.parsers.DocumentBuilder");

    assertThat(result.success().lines())
        .containsExactly("_char", "_char", "null", "twin._2", "java.xml", "class two.Task");
  }

  @Test
  void checkNotesEachRepairAndSucceeds() {
    Shell shell = new Shell(Jdk.current(), directory);

    String text = shell.sandbox("check", FAULTY_JARS).success();
    JsonObject json = json(shell.sandbox("check", "--json", FAULTY_JARS).success());

    assertThat(text)
        .contains(
            "char-1.jar gives no legal module name, and is named _char",
            "char-1.jar has copies of the JDK's packages",
            "char-1.jar has classes in the unnamed package",
            "char-1.jar has lines in META-INF/services/java.lang.Runnable that no module",
            "module twin provides two.Task for char-1.jar",
            "first.jar shares packages with module _char",
            "second.jar is named twin._2",
            "main.jar is on the class path, where module twin._2 hides packages of it\n  packages  three")
        .endsWith("0 errors, 0 warnings, 8 notes\n");
    assertThat(json.getJsonArray("errors")).isEmpty();
    assertThat(json.getJsonArray("notes")).hasSize(8);
  }

  @Test
  void checkExitsWithOneForAFindingAndTwoIfItCannotCheck() {
    Shell shell = new Shell(Jdk.current(), directory);
    shell.write("stray.json", "{\"layers\":{\"app\":{\"overrides\":{\"x\":{\"name\":\"y\"}}}}}");

    Shell.Result error = shell.sandbox("check", "--json", "--add-modules", "absent");
    Shell.Result warning = shell.sandbox("check", "--config", "stray.json");

    assertThat(error.status()).isEqualTo(1);
    assertThat(json(error.out()).getJsonArray("errors").getString(0))
        .contains("module absent is not in any repository");
    assertThat(warning.status()).isEqualTo(1);
    assertThat(warning.out()).endsWith("0 errors, 1 warning, 0 notes\n");
    assertThat(shell.sandbox("check", "--config", "absent.json").status()).isEqualTo(2);
  }

  @EachJdk
  void printedOverridesMendACycleThenAMissingRequiresThenAMissingExport(Jdk jdk) {
    Shell shell = new Shell(jdk, directory);
    String a = "package a; public class A {}";
    String b = "package b; public class B { public static Object a() { return new a.A(); } }";
    JarBuilder classes =
        Programs.main(
            "show(b.B.a().getClass()); show(java.util.logging.Level.INFO); show(new c.C().getClass());",
            a,
            b,
            "package c; public class C {}");
    module(classes, "a", "module a { requires b; exports a; }", a, "b", "[ap]/.*");
    module(
        classes,
        "b",
        "module b { requires a; exports b; }",
        "package b; class B {}",
        "a",
        "[bc]/.*");
    List<String> flags = List.of("-p", "cyclic", "-m", "a/p.Main");

    Shell.Result result = shell.sandbox("run", flags);
    for (String fault :
        List.of(
            "in a cycle", "module a does not require java.logging", "module b does not export c")) {
      Matcher printed = PRINTED_FILE.matcher(result.err());
      assertThat(result.err()).contains(fault);
      result =
          shell.sandbox("run", "--config", shell.write("mend.json", mend(printed, result)), flags);
    }

    assertThat(result.success()).isEqualTo("class a.A\nINFO\nclass c.C\n");
  }

  @EachJdk
  void aMissingRequiresIsReportedThoughTheProgramSwallowsTheError(Jdk jdk) {
    JarBuilder classes =
        Programs.main(
            "try { Class.forName(\"p.Log\"); } catch (LinkageError e) { show(\"swallowed\"); }",
            "package p; abstract class Log extends java.util.logging.Handler {}");
    classes
        .file("module-info.class", JarBuilder.of("module m {}").entries().get("module-info.class"))
        .writeTo(directory.resolve("swallows.jar"));

    Shell.Result result =
        new Shell(jdk, directory).allowingAll("-p", "swallows.jar", "-m", "m/p.Main");

    assertThat(result.success()).isEqualTo("swallowed\n");
    assertThat(result.err()).contains("\"overrides\": {\"m\":{\"requires\":[\"java.logging\"]}}");
  }

  @EachJdk
  void aModuleReadsWhatTheJdksModulesPassOn(Jdk jdk) {
    Programs.main(
            """
            show(java.util.logging.Level.INFO);
            show(java.util.ServiceLoader.load(javax.xml.stream.XMLInputFactory.class).findFirst());
            """,
            "module m { requires java.sql; uses javax.xml.stream.XMLInputFactory; }")
        .writeTo(directory.resolve("implied.jar"));

    // Only with G1 does JDK 17 take its module descriptors from the class-data archive.
    Shell.Result result =
        new Shell(jdk, directory)
            .allowingAll("-J-XX:+UseG1GC", "-p", "implied.jar", "-m", "m/p.Main");

    assertThat(result.success()).isEqualTo("INFO\nOptional.empty\n");
  }

  /** Once there is a file, only its {@code overrides} are printed. */
  private static String mend(Matcher wholeFile, Shell.Result result) {
    return wholeFile.find()
        ? wholeFile.group(1)
        : result
            .err()
            .replaceFirst("(?s).*(\"overrides\": [^\n]*).*", "{\"layers\":{\"app\":{$1}}}");
  }

  /** Puts classes under a descriptor that they would not compile with. */
  private static void module(
      JarBuilder classes,
      String name,
      String descriptor,
      String exported,
      String required,
      String entries) {
    Path stub = JarBuilder.of("module " + required + " {}").writeTo(directory.resolve("stub.jar"));
    JarBuilder jar = JarBuilder.of();
    jar.file(
        "module-info.class",
        JarBuilder.of(descriptor, exported).against(stub).entries().get("module-info.class"));
    classes
        .entries()
        .forEach(
            (entry, bytes) -> {
              if (entry.matches(entries)) {
                jar.file(entry, bytes);
              }
            });
    jar.writeTo(directory.resolve("cyclic/" + name + ".jar"));
  }

  private static JsonObject json(String text) {
    return Json.createReader(new StringReader(text)).readObject();
  }
}
