package dev.layersandbox.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.layersandbox.repository.Repository;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class VersionChoiceTest extends Workspace {
  @Test
  void nameAloneTakesTheHighestInMavensOrder() {
    publish("lib@1.9", "lib@1.10", "lib@1.10.Beta1");
    assertThat(lib("lib")).isEqualTo("1.10");
  }

  @Test
  void preReleaseIsTakenOnlyWhereThereIsNoRelease() {
    publish("lib@2.0-beta", "lib@2.0-rc1");
    assertThat(lib("lib")).isEqualTo("2.0-rc1");
    publish("lib@1.0");
    assertThat(lib("lib")).isEqualTo("1.0");
    assertThat(lib("lib@2.0-beta")).isEqualTo("2.0-beta");
  }

  @Test
  void versionCompiledAgainstWinsOverTheHighest() {
    publish("lib@1", "lib@2");
    ModuleJar.of("a", "lib@1").writeIn(repo);

    assertThat(lib("a")).isEqualTo("1");
    assertThat(lib("lib", "a")).isEqualTo("1");
  }

  @Test
  void versionCompiledAgainstGivesWayIfNoRepositoryHasIt() {
    publish("lib@2", "lib@3");
    ModuleJar.of("a", "lib@1").writeIn(repo);
    assertThat(lib("a")).isEqualTo("3");
  }

  @Test
  void staticRequiresStatesItsVersionWhateverTheOrderOfEntries() {
    publish("lib@1", "lib@2");
    ModuleJar.of("optional").requires(ModuleJar.STATIC, "lib@1").writeIn(repo);
    ModuleJar.of("user", "lib").writeIn(repo);

    assertThat(lib("user", "optional")).isEqualTo("1");
    assertThat(lib("optional", "user")).isEqualTo("1");
  }

  @Test
  void pinOrPathWinsOverTheVersionCompiledAgainst() {
    publish("lib@1", "lib@2", "lib@3");
    ModuleJar.of("a", "lib@2").writeIn(repo);

    assertThat(lib("a", "lib@1")).isEqualTo("1");
    assertThat(lib("a", ModuleJar.of("lib@0.5").writeIn(dir).toString())).isEqualTo("0.5");
  }

  @Test
  void pinTakesTheVersionSpelledAsAskedOrElseAnEqualOne() {
    publish("lib@1.0", "lib@1.0.0", "lib@2.0.Final");

    assertThat(lib("lib@1.0.0")).isEqualTo("1.0.0");
    assertThat(lib("lib@1.0")).isEqualTo("1.0");
    assertThat(lib("lib@2.0")).isEqualTo("2.0.Final");
  }

  @Test
  void transitiveConflictTakesTheHigherInEitherOrder() {
    publish("lib@1", "lib@2", "lib@3");
    ModuleJar.of("a", "lib@1").writeIn(repo);
    ModuleJar.of("b", "middle").writeIn(repo);
    ModuleJar.of("middle", "lib@2").writeIn(repo);

    assertThat(lib("a", "b")).isEqualTo("2");
    assertThat(lib("b", "a")).isEqualTo("2");
  }

  @Test
  void needsOfAVersionThatLostLeaveNoTrace() {
    publish("lib@1", "lib@2", "extra@1");
    ModuleJar.of("a", "middle@1").writeIn(repo);
    ModuleJar.of("middle@1", "lib@1").writeIn(repo);
    ModuleJar.of("middle@2", "lib@2", "extra", "missing").writeIn(repo);

    Layer layer = deploy(layer("app").modules("a"));

    assertThat(layer.moduleLayer().modules())
        .map(module -> module.getDescriptor().toNameAndVersion())
        .containsExactlyInAnyOrder("a", "middle@1", "lib@1");
  }

  @Test
  void conflictingPinsAreAnError() {
    publish("lib@1", "lib@2");

    assertThatThrownBy(() -> deploy(layer("app").modules("lib@1", "lib@2")))
        .isInstanceOf(LayerException.class)
        .hasMessage(
            """
            layer "app": module lib is given twice
              as      lib@1 from %s
              and as  lib@2 from %s
              fix     keep one, or give each a layer of its own\
            """,
            repo.resolve("lib-1.jar"), repo.resolve("lib-2.jar"));
    assertThat(lib("lib@1", "lib@1", "lib")).isEqualTo("1");
  }

  @Test
  void missingPinListsTheVersionsThatExist() {
    publish("lib@1.0", "lib@1.1");

    assertThatThrownBy(() -> deploy(layer("app").modules("lib@2")))
        .hasMessage(
            """
            layer "app": module lib@2 is not in any repository
              available  lib (1.0, 1.1)\
            """);
  }

  @Test
  void misspelledModuleGetsASuggestion() {
    publish("com.x.api@1.0", "com.x.api@1.1");
    ModuleJar.of("app@1.0", "com.x.ap").writeIn(repo);

    assertThatThrownBy(() -> deploy(layer("app").modules("app")))
        .hasMessage(
            """
            layer "app": module com.x.ap is not in any repository
              required by   app@1.0
              did you mean  com.x.api (1.0, 1.1)?
              override      "overrides": {"app":{"requires":["-com.x.ap"]}}\
            """);
  }

  @Test
  void firstRepositoryWithTheNameDecidesUnlessAPinIsOnlyInALaterOne() {
    publish("lib@1");
    Repository.at(laterRepo).add(ModuleJar.of("lib@1", "missing").writeIn(dir));
    Repository.at(laterRepo).add(ModuleJar.of("lib@2").writeIn(dir));

    assertThat(lib("lib")).isEqualTo("1");
    assertThat(lib("lib@1")).isEqualTo("1");
    assertThat(lib("lib@2")).isEqualTo("2");
  }

  @Test
  void twoDifferentFilesOfOneVersionAreAnError() {
    publish("lib@1");
    Path other = ModuleJar.of("lib@1", "java.sql").writeIn(dir);
    assertThat(other.toFile().renameTo(repo.resolve("other.jar").toFile())).isTrue();

    assertThatThrownBy(() -> lib("lib"))
        .hasMessageStartingWith("two different files in one repository are lib@1");
  }

  @Test
  void parentsModuleIsSharedEvenIfAnotherVersionWasCompiledAgainst() {
    publish("lib@1", "lib@2");
    ModuleJar.of("a", "lib@2").writeIn(repo);
    deploy(layer("base").modules("lib@1"));

    assertThat(seen(deploy(layer("child").parents("base").modules("a")), "lib"))
        .isEqualTo("lib@1 in base/app");
  }

  @Test
  void layerThatListsAModuleHasItsOwn() {
    publish("lib@1", "lib@2");
    ModuleJar.of("a", "lib").writeIn(repo);
    Layer base = deploy(layer("base").modules("lib@1"));
    Layer child = deploy(layer("child").parents("base").modules("a", "lib"));

    assertThat(seen(child, "lib")).isEqualTo("lib@2 in child/app");
    assertThat(module(child, "a").canRead(module(child, "lib"))).isTrue();
    assertThat(module(child, "a").canRead(module(base, "lib"))).isFalse();
  }

  @Test
  void twoParentsWithDifferentVersionsAreAnErrorOnlyForALayerThatLeavesTheChoiceOpen() {
    publish("lib@1", "lib@2", "unrelated@1");
    ModuleJar.of("a@1", "lib").writeIn(repo);
    deploy(layer("left").modules("lib@1"));
    deploy(layer("right").modules("lib@2"));

    assertThatThrownBy(() -> deploy(layer("child").parents("left", "right").modules("a")))
        .hasMessage(
            """
            layer "child": the parents hold module lib in different versions
              required by  a@1
              one          lib@1 in left/app
              other        lib@2 in right/app
              fix          list the version that this layer needs in its own "modules", as "lib@2"\
            """);
    assertThat(seen(deploy(layer("own").parents("left", "right").modules("a", "lib@2")), "lib"))
        .isEqualTo("lib@2 in own/app");
    assertThat(seen(deploy(layer("u").parents("left", "right").modules("unrelated")), "unrelated"))
        .isEqualTo("unrelated@1 in u/app");
  }

  @Test
  void twoParentsWithTheSameVersionGiveTheFirstParentsCopy() {
    publish("lib@1");
    ModuleJar.of("a", "lib").writeIn(repo);
    deploy(layer("left").modules("lib"));
    Layer right = deploy(layer("right").modules("lib"));
    Layer child = deploy(layer("child").parents("right", "left").modules("a"));

    assertThat(module(child, "a").canRead(module(right, "lib"))).isTrue();
  }

  private void publish(String... ids) {
    for (String id : ids) {
      ModuleJar.of(id).writeIn(repo);
    }
  }

  /** Returns the version of {@code lib} in a layer with these entries. */
  private String lib(String... entries) {
    try (LayerManager fresh =
        LayerManager.builder()
            .repository(Repository.at(repo))
            .repository(Repository.at(laterRepo))
            .build()) {
      Layer layer = fresh.deploy(layer("app").modules(entries).build());
      return module(layer, "lib").getDescriptor().rawVersion().orElseThrow();
    }
  }
}
