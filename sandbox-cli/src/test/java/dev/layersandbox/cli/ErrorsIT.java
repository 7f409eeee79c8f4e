package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A run that cannot start gives the place, the cause and the remedy, and status 125. */
class ErrorsIT {
  @TempDir Path directory;

  private String failure(Object... arguments) {
    return failureOn(Jdk.current(), arguments);
  }

  private String failureOn(Jdk jdk, Object... arguments) {
    Shell.Result result = new Shell(jdk, directory).sandbox("run", Arrays.asList(arguments));
    assertThat(result.status()).as(result.err()).isEqualTo(125);
    assertThat(result.out()).isEmpty();
    return result.err().replace(directory + "/", "");
  }

  private String failureOfConfiguration(String json) {
    new Shell(Jdk.current(), directory).write("layers.json", json);
    return failure("--config", "layers.json");
  }

  @Test
  void aMissingModuleNamesWhoRequiresItAndTheNearestName() {
    Path misspelt = JarBuilder.of("module com.x.ap {}").writeTo(directory.resolve("ap.jar"));
    JarBuilder.of("module com.x.api {}").version("1.1").writeTo(directory.resolve("repo/api.jar"));
    Programs.main("", "module app { requires com.x.ap; }")
        .against(misspelt)
        .version("1.0")
        .writeTo(directory.resolve("repo/app.jar"));

    assertThat(
            failureOfConfiguration(
                """
                { "repositories": ["repo"],
                  "layers": { "app": { "modules": ["app"], "main": "app/p.Main" } } }
                """))
        .isEqualTo(
            """
            layers.json:2:36: layer "app": module com.x.ap is not in any repository
              required by   app@1.0
              did you mean  com.x.api (1.1)?
              override      "overrides": {"app":{"requires":["-com.x.ap"]}}
            """);
  }

  @Test
  void modulesInACycleAreListedInOrder() {
    Path stub = JarBuilder.of("module b {}").writeTo(directory.resolve("stub/b.jar"));
    Path otherStub = JarBuilder.of("module a {}").writeTo(directory.resolve("stub/a.jar"));
    Programs.main("", "module a { requires b; }")
        .against(stub)
        .writeTo(directory.resolve("mods/a.jar"));
    JarBuilder.of("module b { requires a; }")
        .against(otherStub)
        .writeTo(directory.resolve("mods/b.jar"));

    assertThat(failure("-p", "mods", "-m", "a/p.Main"))
        .isEqualTo(
            """
            --module-path: layer "app": modules require each other in a cycle
              cycle       a -> b -> a
              fix         remove one of these requires, or list the jars in "classpath"
              override    "overrides": {"b":{"requires":["-a"]}}
              with flags  add --config FILE, where FILE holds {"layers":{"app":{"overrides":{"b":{"requires":["-a"]}}}}}
            """);
  }

  @Test
  void layersInACycleAreListedInOrder() {
    assertThat(
            failureOfConfiguration(
                """
                { "layers": {
                    "a": { "parents": ["b"], "main": "p.Main" },
                    "b": { "parents": ["a"] } } }
                """))
        .isEqualTo(
            """
            layers.json:2:5: layer "a": its parents form a cycle
              cycle  a -> b -> a
              fix    move what these layers share into a parent of them all
            """);
  }

  @Test
  void anUnknownKeyAndARepeatedKeyAreReportedTogether() {
    assertThat(
            failureOfConfiguration(
                """
                { "layers": { "app": {
                    "main": "p.Main",
                    "moduels": [],
                    "main": "p.Other" } } }
                """))
        .isEqualTo(
            """
            layers.json:4:5: key "main" is repeated
              first at  layers.json:2:5
              fix       merge the two, or remove one
            layers.json:3:5: layer "app": unknown key "moduels"
              did you mean  modules?
            """);
  }

  @Test
  void aTruncatedJarIsNamed() throws IOException {
    Path jar = Programs.main("").writeTo(directory.resolve("app.jar"));
    Files.write(jar, Arrays.copyOf(Files.readAllBytes(jar), 300));

    assertThat(failure("-cp", "app.jar", "p.Main"))
        .isEqualTo(
            """
            --class-path: layer "app": app.jar is damaged or is not a jar (zip END header not found)
              fix  download or build it again
            """);
  }

  @Test
  void aDamagedMainClassIsNamed() {
    JarBuilder.of().file("p/Main.class", "not a class file").writeTo(directory.resolve("app.jar"));

    assertThat(failure("-cp", "app.jar", "p.Main"))
        .isEqualTo(
            """
            layer "app": main class p.Main is damaged
              cause  java.lang.ClassFormatError: Incompatible magic value 1852797984 in class file p/Main
              fix    download or build it again
            """);
  }

  @Test
  void aMisspeltMainClassGetsTheNearestName() {
    Programs.main("", "module app {}").writeTo(directory.resolve("app.jar"));

    assertThat(failure("-p", "app.jar", "-m", "app/p.Mian"))
        .isEqualTo(
            """
            --module: layer "app": main class p.Mian is not in module app
              did you mean  p.Main?
            """);
  }

  @Test
  void aClassWithoutAMainMethodIsNotInitialised() {
    JarBuilder.of("package p; class Other { static { System.out.println(\"ran\"); } }")
        .writeTo(directory.resolve("app.jar"));

    assertThat(failure("-cp", "app.jar", "p.Other"))
        .isEqualTo(
            """
            layer "app": class p.Other has no main method
              fix  name the class that has public static void main(String[] args)
            """);
  }

  @Test
  void aJarWithoutAMainClassSaysHowToNameOne() {
    Programs.main("").writeTo(directory.resolve("app.jar"));

    assertThat(failure("-jar", "app.jar"))
        .isEqualTo(
            """
            --jar: layer "app": app.jar has no Main-Class in its manifest
              fix  name the class: -cp app.jar CLASS
            """);
  }

  @EachJdk
  void aClassFileTooNewNamesBothReleases(Jdk jdk) {
    JarBuilder jar = Programs.main("", "module app {}");
    jar.file("p/Main.class", forJava99(jar, "p/Main.class")).writeTo(directory.resolve("app.jar"));
    jar.file("module-info.class", forJava99(jar, "module-info.class"))
        .writeTo(directory.resolve("module.jar"));
    String cause =
        """
        was compiled for Java 99, but this is Java %d
          fix  set JAVA_HOME to JDK 99 or later, or compile with --release %1$d
        """
            .formatted(jdk.release());

    assertThat(failureOn(jdk, "-cp", "app.jar", "p.Main"))
        .isEqualTo("layer \"app\": class p.Main " + cause);
    assertThat(failureOn(jdk, "-p", "module.jar", "-m", "app/p.Main"))
        .isEqualTo("--module-path: layer \"app\": module.jar " + cause);
  }

  @Test
  void propertiesThatWouldReplaceTheLauncherAreRefused() {
    Programs.main("").writeTo(directory.resolve("app.jar"));

    for (String key : new String[] {"java.security.manager", "java.system.class.loader"}) {
      assertThat(failure("-D" + key, "-cp", "app.jar", "p.Main"))
          .startsWith(key + " cannot be set");
    }
  }

  private static byte[] forJava99(JarBuilder jar, String entry) {
    byte[] bytes = jar.entries().get(entry);
    bytes[7] = (byte) (99 + 44);
    return bytes;
  }

  @Test
  void aMisspeltOptionGetsTheNearestOne() {
    assertThat(failure("--modul", "app"))
        .isEqualTo(
            """
            Unknown option: '--modul'
              did you mean  --module?
              see  sandbox run --help
            """);
  }

  @Test
  void aJvmWithoutTheInstrumentationModuleSaysWhatIsMissing() {
    assertThat(failure("-J--limit-modules=java.base", "p.Main"))
        .isEqualTo(
            """
            the sandbox's agent is not running
              fix  start with bin/sandbox or java -jar lib/sandbox.jar, on a JDK that has java.instrument
            """);
  }

  @Test
  void anOptionOfTheJvmSaysHowToPassIt() {
    assertThat(failure("-Xmx1g", "p.Main"))
        .isEqualTo("-Xmx1g is an option of the JVM\n  fix  write -J-Xmx1g\n");
  }
}
