package dev.layersandbox.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.layersandbox.fixtures.JarBuilder;
import java.nio.file.Path;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Which loader gets a jar, and whether as a module or on its class path. */
class PlacementTest extends Workspace {
  private static final Map<String, byte[]> LIB =
      JarBuilder.of("package lib; public class Lib {}").entries();

  @Test
  void plainJarThatNothingNamesJoinsTheClassPath() throws Exception {
    Layer layer = deploy(layer("app").modules(plain(dir, "lib-1.jar").toString()));

    assertThat(home(layer)).isEqualTo("class path of app/app");
    assertThat(seen(layer, "lib")).isEqualTo("absent");
  }

  @Test
  void plainJarGivenByCoordinatesJoinsTheClassPath() throws Exception {
    plain(repo, "lib-1.jar");
    assertThat(home(deploy(layer("app").modules("com.x:lib:1"))))
        .isEqualTo("class path of app/app");
  }

  @Test
  void plainJarBecomesAModuleThroughANameEntryOrARequires() throws Exception {
    plain(repo, "lib-1.jar");
    ModuleJar.of("user", "lib").writeIn(repo);
    String listed = plain(dir, "lib-0.5.jar").toString();

    assertThat(home(deploy(layer("a").modules("lib")))).isEqualTo("lib@1 of a/app");
    assertThat(home(deploy(layer("b").modules("user")))).isEqualTo("lib@1 of b/app");
    assertThat(home(deploy(layer("c").modules("user", listed)))).isEqualTo("lib@0.5 of c/app");
  }

  @Test
  void modularJarOnTheClassPathIsNoModule() throws Exception {
    Path jar =
        JarBuilder.of("module lib {}", "package lib; class Lib {}").writeTo(repo.resolve("m.jar"));

    assertThat(home(deploy(layer("a").classpath(jar.toString())))).isEqualTo("class path of a/app");
    assertThat(home(deploy(layer("b").classpath("lib")))).isEqualTo("class path of b/app");
  }

  @Test
  void automaticModuleOfAParentIsShared() throws Exception {
    plain(repo, "lib-1.jar");
    ModuleJar.of("user", "lib").writeIn(repo);
    deploy(layer("base").modules("lib"));

    assertThat(home(deploy(layer("child").parents("base").modules("user"))))
        .isEqualTo("lib@1 of base/app");
  }

  @Test
  void parentAndChildMayEachHaveAnAutomaticModuleOfOneName() throws Exception {
    plain(repo, "lib-1.jar");
    plain(repo, "lib-2.jar");
    ModuleJar.of("user", "lib").writeIn(repo);
    Layer base = deploy(layer("base").modules("lib@1"));
    Layer child = deploy(layer("child").parents("base").modules("user", "lib@2"));
    Layer grandchild = deploy(layer("grandchild").parents("child").modules("user"));

    assertThat(home(base)).isEqualTo("lib@1 of base/app");
    assertThat(home(child)).isEqualTo("lib@2 of child/app");
    assertThat(home(grandchild)).isEqualTo("lib@2 of child/app");
    assertThat(seen(child, "lib")).isEqualTo("lib@2 in child/app");
    assertThat(module(grandchild, "user").canRead(module(child, "lib"))).isTrue();
  }

  @Test
  void parentsAutomaticModuleThatPassesOnASecondVersionIsNamedAndTheRemedyWorks() throws Exception {
    plain(repo, "lib-1.jar");
    plain(repo, "lib-2.jar");
    JarBuilder.of("package util; public class Util {}").writeTo(repo.resolve("util-1.jar"));
    ModuleJar.of("user", "lib", "util").writeIn(repo);
    deploy(layer("base").modules("lib@1", "util"));
    LayerSpec.Builder child = layer("child").parents("base").modules("user", "lib@2");

    // The JDK has a reader of one automatic module read all that are beside it.
    assertThatThrownBy(() -> deploy(child))
        .hasMessage(
            """
            layer "child": user would read two modules named lib
              one    lib@2 in child/app
              other  lib@1 in base/app, passed on by util
              fix    keep one copy in a common parent, or list in this layer the module that passes it on\
            """);
    assertThat(home(deploy(child.modules("util")))).isEqualTo("lib@2 of child/app");
  }

  @Test
  void plainJarOnThePlatformSideBecomesAModuleWhenTheAppSideRequiresIt() throws Exception {
    plain(repo, "lib-2.jar");
    ModuleJar.of("user", "lib").writeIn(repo);
    String jar = plain(dir, "lib-1.jar").toString();

    assertThat(home(deploy(layer("a").platform(jar).modules("user"))))
        .isEqualTo("lib@1 of a/platform");
    assertThat(home(deploy(layer("b").platform(jar)))).isEqualTo("class path of b/platform");
  }

  @Test
  void requiringAJarOfAParentsClassPathIsAnErrorThatSaysWhereItIs() {
    ModuleJar.of("user", "lib").writeIn(repo);
    Path jar = plain(dir, "lib-1.jar");
    deploy(layer("base").modules(jar.toString()));

    assertThatThrownBy(() -> deploy(layer("child").parents("base").modules("user")))
        .hasMessage(
            """
            layer "child": module lib is not in any repository
              required by  user
              note         %s is on the class path of base/app
              fix          in that layer's "modules", list both the jar and "lib"
              override     "overrides": {"user":{"requires":["-lib"]}}\
            """,
            jar);
  }

  @Test
  void automaticModuleDeploysBelowParentsThatHoldTwoVersionsOfAModule() throws Exception {
    ModuleJar.of("json@1").exports("json").writeIn(repo);
    ModuleJar.of("json@2").exports("json").writeIn(repo);
    plain(repo, "lib-1.jar");
    Layer left = deploy(layer("left").modules("json@1"));
    deploy(layer("right").modules("json@2"));
    Layer child = deploy(layer("child").parents("left", "right").modules("lib"));

    assertThat(home(child)).isEqualTo("lib@1 of child/app");
    assertThat(module(child, "lib").canRead(module(left, "json"))).isTrue();
  }

  @Test
  void plainJarThatTheJdkRefusesAsAModuleLosesNoClass() throws Exception {
    JarBuilder.of("package lib; public class Lib {}", "public class TopLevel {}")
        .file("META-INF/services/java.lang.Runnable", "elsewhere.Task")
        .file("javax/xml/parsers/DocumentBuilder.class", "a stale copy")
        .writeTo(repo.resolve("lib-1.jar"));
    Layer layer = deploy(layer("app").modules("lib"));

    assertThat(home(layer)).isEqualTo("lib@1 of app/app");
    assertThat(layer.classLoader().loadClass("TopLevel").getModule().isNamed()).isFalse();
    assertThat(layer.classLoader().loadClass("javax.xml.parsers.DocumentBuilder"))
        .isSameAs(javax.xml.parsers.DocumentBuilder.class);
  }

  @Test
  void providerInARepositoryIsBoundOnlyWhenListed() {
    JarBuilder.of(
            "module provider { provides java.util.function.Supplier with p.P; }",
            "package p; public class P implements java.util.function.Supplier<String> {"
                + " public String get() { return \"p\"; } }")
        .writeTo(repo.resolve("provider.jar"));
    ModuleJar.of("user").uses("java.util.function.Supplier").writeIn(repo);
    Layer alone = deploy(layer("alone").modules("user"));
    Layer listed = deploy(layer("listed").modules("user", "provider"));

    assertThat(seen(alone, "provider")).isEqualTo("absent");
    assertThat(ServiceLoader.load(Supplier.class, alone.classLoader())).isEmpty();
    assertThat(ServiceLoader.load(Supplier.class, listed.classLoader())).hasSize(1);
  }

  @Test
  void staticRequiresTakesNothingFromARepository() {
    plain(repo, "lib-1.jar");
    ModuleJar.of("user").requires(ModuleJar.STATIC, "lib").writeIn(repo);

    assertThat(seen(deploy(layer("app").modules("user")), "lib")).isEqualTo("absent");
  }

  @Test
  void appSideSeesThePlatformSideButNotTheReverse() throws Exception {
    plain(repo, "lib-1.jar");
    JarBuilder.of("module user { requires lib; }", "package user; class User {}")
        .against(repo.resolve("lib-1.jar"))
        .file("app.txt", "")
        .writeTo(repo.resolve("user.jar"));
    Layer layer = deploy(layer("app").platform("lib").modules("user"));
    ClassLoader platform = module(layer, "lib").getClassLoader();

    assertThat(home(layer)).isEqualTo("lib@1 of app/platform");
    assertThat(layer.classLoader().getParent()).isSameAs(platform);
    assertThat(platform.getResource("app.txt")).isNull();
    assertThatThrownBy(() -> platform.loadClass("user.User"))
        .isInstanceOf(ClassNotFoundException.class);
  }

  @Test
  void platformModuleThatRequiresAnAppModuleIsAnError() {
    ModuleJar.of("low", "high").writeIn(repo);
    ModuleJar.of("high").writeIn(repo);

    assertThatThrownBy(() -> deploy(layer("app").platform("low").modules("high")))
        .hasMessage(
            """
            layer "app": the platform side cannot see module high, which is on the app side
              required by  low
              fix          move high to "platform"\
            """);
  }

  @Test
  void searchGoesFromTheClassPathToThePlatformSideToTheParentsInOrder() throws Exception {
    deploy(layer("root").classpath(marked("root")));
    deploy(layer("left").parents("root").classpath(marked("left")));
    deploy(layer("right").parents("root").classpath(marked("right")));
    Layer layer =
        deploy(
            layer("app")
                .parents("left", "right")
                .platform(marked("platform"))
                .classpath(marked("first"), marked("second")));

    assertThat(texts(layer.classLoader(), "mark.txt"))
        .containsExactly("first", "second", "platform", "left", "right", "root");
    assertThat(home(layer)).isEqualTo("class path of app/app");
    assertThat(home(deploy(layer("empty").parents("right", "left"))))
        .isEqualTo("class path of right/app");
  }

  private String marked(String mark) {
    return lib().file("mark.txt", mark).writeTo(dir.resolve(mark + ".jar")).toString();
  }

  private static Path plain(Path directory, String file) {
    return lib().writeTo(directory.resolve(file));
  }

  private static JarBuilder lib() {
    JarBuilder jar = JarBuilder.of();
    LIB.forEach(jar::file);
    return jar;
  }

  /** Says where the class {@code lib.Lib} comes from. */
  private static String home(Layer layer) throws ClassNotFoundException {
    Module module = layer.classLoader().loadClass("lib.Lib").getModule();
    return (module.isNamed() ? module.getDescriptor().toNameAndVersion() : "class path")
        + " of "
        + module.getClassLoader().getName();
  }
}
