package dev.layersandbox.layers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An automatic module with a package that a parent's module exports. */
class InheritedPackagesTest extends Workspace {
  private static final String FIRST = "package split; public class First {}";
  private static final String SECOND = "package split; public class Second {}";
  private static final String CALLER =
      """
      package %s;
      public class Caller implements java.util.concurrent.Callable<String> {
        public String call() { return loader(new split.First()) + " " + loader(new split.Second()); }
        String loader(Object of) { return of.getClass().getClassLoader().getName(); }
      }
      """;

  private Path api;

  @BeforeEach
  void deployParent() {
    api = JarBuilder.of("module api { exports split; }", FIRST).writeTo(repo.resolve("api.jar"));
    deploy(layer("base").modules("api"));
  }

  @Test
  void bothPartsOfThePackageLoad() throws Exception {
    JarBuilder.of(SECOND, CALLER.formatted("extra"))
        .against(api)
        .writeTo(repo.resolve("extra.jar"));

    assertThat(call("extra")).isEqualTo("base/app child/app");
  }

  @Test
  void aCopyUnderAnotherNameReplacesTheParents() throws Exception {
    JarBuilder.of(FIRST, SECOND, CALLER.formatted("extra")).writeTo(repo.resolve("extra.jar"));

    assertThat(call("extra")).isEqualTo("child/app child/app");
  }

  @Test
  void aCopyGivesWayToTheModuleThatAnExplicitOneRequires() throws Exception {
    JarBuilder user = JarBuilder.of();
    Path extra = JarBuilder.of(FIRST, SECOND).writeTo(repo.resolve("extra.jar"));
    JarBuilder.of(CALLER.formatted("user")).against(extra).entries().forEach(user::file);
    // The compiler refuses a split package, so the descriptor is compiled against an empty jar.
    JarBuilder.of(
            "module user { requires api; requires extra; exports user; }",
            "package user; class Other {}")
        .against(api, JarBuilder.of("module extra {}").writeTo(dir.resolve("stub.jar")))
        .entries()
        .forEach(user::file);
    user.writeTo(repo.resolve("user.jar"));

    assertThat(call("user")).isEqualTo("base/app child/app");
  }

  private Object call(String module) throws Exception {
    Layer child = deploy(layer("child").parents("base").modules(module));
    Class<?> caller = child.classLoader().loadClass(module + ".Caller");
    assertThat(caller.getModule().getName()).isEqualTo(module);
    return ((Callable<?>) caller.getConstructor().newInstance()).call();
  }
}
