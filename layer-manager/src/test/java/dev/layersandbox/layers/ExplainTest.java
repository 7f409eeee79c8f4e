package dev.layersandbox.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.layersandbox.fixtures.JarBuilder;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ExplainTest extends Workspace {
  private static final String C = "package p; public class C { public static class In {} }";

  @Test
  void namesTheLoadersAskedAndWhyEachOtherCopyLost() {
    deploy(layer("base").classpath(jar("base", C)));
    deploy(layer("other").classpath(jar("other", C)));
    Layer layer = deploy(layer("x").parents("base").classpath(jar("first", C), jar("second", C)));

    Explanation nested = layer.explain("p/C.In");

    assertThat(nested.loader()).contains("x/app");
    assertThat(nested.source()).contains(dir.resolve("first.jar").toString());
    assertThat(words(nested))
        .contains(
            "class p.C$In, as seen from x/app asked Bootstrap, Platform, x/app defined by x/app",
            "parents x/platform, base/app, base/platform, Platform, Bootstrap",
            "second.jar in x/app: first.jar comes earlier on the class path",
            "base.jar in base/app: x/app is asked first",
            "other.jar in other/app: layer \"other\" is not among the ancestors");
    Layer classic =
        deploy(layer("y").delegation("parent-first").parents("base").classpath(jar("own", C)));
    assertThat(classic.explain("p.C").loader()).contains("base/app");
  }

  @Test
  void followsRequiresAndManifestsBackToWhatWasListed() {
    JarBuilder.of("module lib {}", C).version("2.0").writeTo(repo.resolve("lib.jar"));
    ModuleJar.of("mid@1", "lib").writeIn(repo);
    ModuleJar.of("app@1", "mid").writeIn(repo);
    jar("named", "package q; class D {}");
    Path naming = JarBuilder.of().manifest("Class-Path", "named.jar").writeTo(dir.resolve("n.jar"));
    Layer layer = deploy(layer("x").modules("app").classpath(naming.toString()));

    assertThat(layer.explain("p.C").module()).contains("lib");
    assertThat(words(layer.explain("p.C")))
        .contains(
            "version 2.0 exported no", "brought by app@1 requires mid@1 mid@1 requires lib@2.0");
    assertThat(words(layer.explain("q.D"))).contains("n has in its Class-Path named");
  }

  @Test
  void saysWhyAClassIsNotVisibleAndWhatToChange() {
    JarBuilder.of("package s; class Stored {}").writeTo(repo.resolve("stored-1.0.jar"));
    String fake = JarBuilder.of().file("java/sql/Own.class", "").writeTo(dir.resolve("f.jar")) + "";
    Layer parent =
        deploy(
            layer("parent")
                .modules(jar("m", "module m {}", "package m; class Widget {}"))
                .classpath(fake, jar("split", "package m; class Extra {}")));
    deploy(layer("child").parents("parent").classpath(jar("c", C)));

    assertThat(parent.explain("p.C").isFound()).isFalse();
    assertThat(words(parent.explain("p.C")))
        .contains("a parent cannot see its children", "fix move c.jar up to parent/app");
    assertThat(words(parent.explain("java.sql.Own"))).contains("the JDK's module java.sql");
    assertThat(words(parent.explain("m.Extra"))).contains("package m belongs to module m");
    assertThat(words(parent.explain("m.Widgit"))).contains("did you mean m.Widget?");
    assertThat(words(parent.explain("s.Stored"))).contains("add stored@1.0, which a repository");
    assertThat(parent.explain("java.sql.Date").loader()).contains("Platform");
    assertThat(parent.explain("java.util.Map.Entry").loader()).contains("Bootstrap");
  }

  @Test
  void resourcesComeInTheLoadersOrderAndEncapsulatedOnesAreNamed() {
    Path module = JarBuilder.of("module m {}", C).file("p/a.txt", "").writeTo(dir.resolve("m.jar"));
    Path top = JarBuilder.of().file("b.txt", "").writeTo(dir.resolve("top.jar"));
    Path own = JarBuilder.of().file("b.txt", "").explodeTo(dir.resolve("own"));
    Layer layer =
        deploy(layer("x").platform(top + "").modules(module.toString()).classpath(own.toString()));

    assertThat(words(layer.explainResource("b.txt")))
        .containsSubsequence("own/b.txt in x/app", "then", "top.jar!/b.txt in x/platform");
    assertThat(layer.explainResource("p/a.txt").isFound()).isFalse();
    assertThat(words(layer.explainResource("p/a.txt"))).contains("does not open package p");
  }

  @Test
  void providersAreListedWithoutBeingInitialisedAndPastAFault() {
    String bomb = " implements S { static { if (true) throw new Error(); } }";
    String hidden =
        jar(
            "m",
            "module m { provides m.S with m.Impl; }",
            "package m; public interface S {}",
            "package m; public class Impl" + bomb);
    Path plain =
        JarBuilder.of("package p; public interface S {}", "package p; public class Impl" + bomb)
            .file("META-INF/services/p.S", "p.Absent\np.Impl\n")
            .writeTo(dir.resolve("plain.jar"));
    deploy(layer("other").classpath(plain.toString()));
    Layer layer = deploy(layer("x").modules(hidden).classpath(plain.toString()));

    assertThat(words(layer.explain("m.S"))).contains("provider m.Impl from " + hidden);
    assertThat(words(layer.explainService("p.S")))
        .contains(
            "provider p.Impl from " + plain + " in x/app",
            "p.Absent not found",
            "not seen " + plain + " in other/app")
        .doesNotContain("Initializer");
    assertThat(layer.explainService("java.lang.Runnable").isFound()).isFalse();
  }

  @Test
  void anExplanationPinsNothingAndNamesStayText() {
    Layer layer = deploy(layer("x").classpath(jar("c", C)));
    Explanation kept = layer.explain("p.C");
    assertThat(layer.explainResource("a\u001b[2J\n  fix").toString()).contains("a?[2J?  fix");

    assertThat(manager.undeploy("x").awaitUnloaded(Duration.ofMinutes(1))).isTrue();
    assertThat(kept.toJson()).contains("\"loader\": \"x/app\"");
    assertThatThrownBy(() -> layer.explain("p.C")).isInstanceOf(IllegalStateException.class);
  }

  private String jar(String name, String... sources) {
    return JarBuilder.of(sources).writeTo(dir.resolve(name + ".jar")).toString();
  }

  private static String words(Explanation explanation) {
    return explanation.toString().replaceAll("\\s+", " ");
  }
}
