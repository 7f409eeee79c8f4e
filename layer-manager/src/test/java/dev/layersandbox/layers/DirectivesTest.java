package dev.layersandbox.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.layersandbox.fixtures.JarBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Module {@code user} calls a class of {@code lib} that it neither reads nor is exported. */
class DirectivesTest extends Workspace {
  private static final String CALLER =
      "package user; public class User implements java.util.concurrent.Callable<String> {"
          + " public String call() { return lib.Inner.name(); } }";
  private static final String INNER =
      "package lib; public class Inner { public static String name() { return \"inner\"; } }";

  private static String lib;
  private static String plainLib;
  private static String user;

  @BeforeAll
  static void buildModules(@TempDir Path jars) {
    lib = JarBuilder.of("module lib {}", INNER).writeTo(jars.resolve("lib.jar")).toString();
    plainLib = JarBuilder.of(INNER).writeTo(jars.resolve("plain.jar")).toString();
    JarBuilder module =
        JarBuilder.of("module user { exports user; }", "package user; class User {}");
    JarBuilder.of(CALLER).against(Path.of(plainLib)).entries().forEach(module::file);
    user = module.writeTo(jars.resolve("user.jar")).toString();
  }

  @Test
  void callNeedsBothTheReadAndTheExport() throws Exception {
    deploy(layer("base").modules(lib));
    Layer reads = deploy(child("reads").reads("user=lib"));
    Layer exports = deploy(child("exports").exports("lib/lib=user"));
    Layer both = deploy(child("both").reads("user=lib").exports("lib/lib=user"));

    assertThat(call(both)).isEqualTo("inner");
    assertThatThrownBy(() -> call(reads)).isInstanceOf(IllegalAccessError.class);
    assertThatThrownBy(() -> call(exports)).isInstanceOf(IllegalAccessError.class);
    assertThat(module(both, "lib").isOpen("lib", module(both, "user"))).isFalse();
  }

  @Test
  void opensReachesOnlyItsTarget() {
    Module source = module(deploy(layer("base").modules(lib)), "lib");
    Layer opened = deploy(child("opened").opens("lib/lib=user"));

    assertThat(source.isOpen("lib", module(opened, "user"))).isTrue();
    assertThat(source.isOpen("lib", module(deploy(child("sibling")), "user"))).isFalse();
    assertThat(source.isOpen("lib", opened.classLoader().getUnnamedModule())).isFalse();
  }

  @Test
  void allUnnamedMeansTheLayersOwnClassPath() throws Exception {
    deploy(layer("base").modules(lib));
    Layer granted =
        deploy(layer("a").parents("base").classpath(user).exports("lib/lib=ALL-UNNAMED"));
    Layer sibling = deploy(layer("b").parents("base").classpath(user));

    assertThat(call(granted)).isEqualTo("inner");
    assertThatThrownBy(() -> call(sibling)).isInstanceOf(IllegalAccessError.class);
  }

  @Test
  void moduleThatReadsAllUnnamedCallsTheClassPath() throws Exception {
    Layer own = deploy(layer("own").modules(user).classpath(plainLib).reads("user=ALL-UNNAMED"));
    Layer below = deploy(layer("up").platform(user).classpath(plainLib).reads("user=ALL-UNNAMED"));

    assertThat(call(own)).isEqualTo("inner");
    assertThat(call(below)).isEqualTo("inner");
  }

  @Test
  void runningParentsDirectiveAppliesToALaterChild() throws Exception {
    deploy(layer("base").modules(lib).exports("lib/lib=user").reads("user=lib"));
    assertThat(call(deploy(child("later")))).isEqualTo("inner");
  }

  @Test
  void parentsModuleMayBeMadeToReadAChilds() throws Exception {
    Layer base = deploy(layer("base").modules(user));
    deploy(layer("child").parents("base").modules(lib).reads("user=lib").exports("lib/lib=user"));

    assertThat(call(base)).isEqualTo("inner");
  }

  @Test
  void siblingsOfOneFileMayBeLinked() throws Exception {
    Path file =
        Files.writeString(
            dir.resolve("layers.json"),
            """
            {"layers": {
              "a": {"policy": "all", "modules": ["%s"],
                    "reads": ["user=lib"], "exports": ["lib/lib=user"]},
              "b": {"policy": "all", "modules": ["%s"]}}}
            """
                .formatted(user.replace('\\', '/'), lib.replace('\\', '/')));
    manager.deploy(file);

    assertThat(call(manager.layer("a").orElseThrow())).isEqualTo("inner");
  }

  @Test
  void qualifiedExportReachesTheAppSideButNotAChild() throws Exception {
    Path friendly =
        JarBuilder.of("module lib { exports lib to user; }", INNER).writeTo(dir.resolve("f.jar"));
    Layer base =
        deploy(layer("base").platform(friendly.toString()).modules(user).reads("user=lib"));
    Layer child = deploy(child("child").reads("user=lib"));

    assertThat(call(base)).isEqualTo("inner");
    assertThatThrownBy(() -> call(child)).isInstanceOf(IllegalAccessError.class);
  }

  private static LayerSpec.Builder child(String name) {
    return layer(name).parents("base").modules(user);
  }

  private static Object call(Layer layer) throws Exception {
    Class<?> type = layer.classLoader().loadClass("user.User");
    return ((Callable<?>) type.getConstructor().newInstance()).call();
  }
}
