package dev.layersandbox.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.layersandbox.fixtures.JarBuilder;
import dev.layersandbox.layers.jvm.Classes;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DelegationTest extends Workspace {
  @ParameterizedTest
  @CsvSource({"parent-first, base ext app", "child-first, app ext base", "layer, app ext base"})
  void classesAndResourcesComeInTheDelegationsOrder(String delegation, String order)
      throws Exception {
    deploy(layer("base").classpath(copy("base")));
    ClassLoader loader =
        deploy(
                layer("x")
                    .parents("base")
                    .delegation(delegation)
                    .platform(copy("ext"))
                    .classpath(copy("app")))
            .classLoader();

    assertThat(String.join(" ", texts(loader, "id"))).isEqualTo(order);
    assertThat(Class.forName(loader.getUnnamedModule(), "p.C") == null)
        .isEqualTo(delegation.equals("parent-first"));
    assertThat(origin(loader)).endsWith(order.split(" ", 2)[0] + ".jar");
  }

  @Test
  void parentFirstParentKeepsItsOrderForEveryChild() throws Exception {
    deploy(layer("top").classpath(copy("top")));
    ClassLoader left =
        deploy(layer("left").parents("top").delegation("parent-first").classpath(copy("left")))
            .classLoader();
    deploy(layer("right").parents("top"));

    assertThat(origin(deploy(layer("x").parents("left", "right")).classLoader()))
        .endsWith("top.jar");
    assertThat(origin(left)).endsWith("top.jar");
  }

  @Test
  void modulesAreFlattenedWithWhatTheyRequireAndTwoVersionsMayMeet() throws Exception {
    Path lib =
        JarBuilder.of("module lib {}", "package q; class Hidden {}")
            .writeTo(repo.resolve("lib.jar"));
    ModuleJar.of("app@1", "lib", "absent").writeIn(repo);
    deploy(layer("base").delegation("parent-first").modules("app"));
    Layer child =
        deploy(
            layer("x")
                .parents("base")
                .delegation("child-first")
                .modules(
                    ModuleJar.of("m@1", "lib").writeIn(dir).toString(),
                    ModuleJar.of("m@2").writeIn(dir).toString()));

    Class<?> hidden = child.classLoader().loadClass("q.Hidden");
    assertThat(hidden.getModule().isNamed()).isFalse();
    assertThat(hidden.getClassLoader().getName()).isEqualTo("base/app");
    assertThat(Classes.locationOf(hidden)).isEqualTo(lib);
  }

  @Test
  void unknownDelegationIsRefused() {
    assertThatThrownBy(layer("x").delegation("first")::build)
        .hasMessageContaining("\"parent-first\" or \"child-first\", not \"first\"");
  }

  private String copy(String id) {
    return JarBuilder.of("package p; public class C {}")
        .file("id", id)
        .writeTo(dir.resolve(id + ".jar"))
        .toString();
  }

  private static String origin(ClassLoader loader) throws ClassNotFoundException {
    return String.valueOf(Classes.locationOf(loader.loadClass("p.C")));
  }
}
