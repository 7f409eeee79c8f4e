package dev.layersandbox.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReplaceConfigurationTest extends Plugins {
  @Test
  void fileIsReplacedAsAWhole() throws IOException {
    manager.deploy(spec("apart", "x"));
    manager.deploy(
        file(layer("base", "b1", ""), layer("en", "e1", "base"), layer("fr", "f", "base")));
    events.clear();

    Replacement replacement =
        manager.replace(
            file(layer("base", "b2", ""), layer("en", "e2", "base"), layer("de", "d", "base")));

    assertThat(names()).containsExactly("apart", "base", "en", "de");
    assertThat(changes())
        .containsExactly(
            "undeployed \"fr\"", "replaced \"base\"", "replaced \"en\"", "deployed \"de\"");
    assertThat(greeter(replacement.layers().get(1)).greet("a")).isEqualTo("e2");
    assertThat(replacement.retirement().awaitUnloaded(LONG)).isTrue();
  }

  @Test
  void layerThatTheFileDropsCannotLeaveAChildBehind() throws IOException {
    manager.deploy(file(layer("base", "b", ""), layer("en", "e", "")));
    manager.deploy(spec("kid", "k", "base"));

    assertThatThrownBy(() -> manager.replace(file(layer("en", "e", ""))))
        .hasMessageContaining("children  \"kid\"");
    assertThat(names()).containsExactly("base", "en", "kid");
  }

  @Test
  void fileIsUndeployedAfterItIsDeletedAndAfterALayerOfItWasReplaced() throws IOException {
    Path file = file(layer("base", "b", ""), layer("en", "e1", "base"));
    manager.deploy(file);
    manager.deploy(spec("apart", "x"));
    manager.replace(spec("en", "e2", "base"));
    Files.delete(file);

    assertThat(manager.undeploy(file).layers()).containsExactly("base", "en");
    assertThat(names()).containsExactly("apart");
    assertThatThrownBy(() -> manager.undeploy(file))
        .hasMessageEndingWith("no layer of this configuration is deployed");
  }

  @Test
  void rebuiltChildSearchesTheRepositoriesOfItsOwnFile() throws IOException {
    ModuleJar.of("kid@1").writeIn(dir.resolve("repo"));
    manager.deploy(spec("base", "b1"));
    manager.deploy(
        Files.writeString(
            dir.resolve("kid.json"),
            """
        {"repositories": ["repo"],
         "layers": {"kid": {"parents": ["base"], "modules": ["kid"], "policy": "all"}}}"""));

    assertThat(Workspace.seen(manager.replace(spec("base", "b2")).layers().get(1), "kid"))
        .isEqualTo("kid@1 in kid/app");
  }

  @Test
  void directiveBetweenUnrelatedLayersOfAFileHoldsAfterEitherIsReplaced() throws Exception {
    Path a =
        JarBuilder.of("module a {}", "package a; public class A {}").writeTo(dir.resolve("a.jar"));
    Path b = ModuleJar.of("b").writeIn(dir);
    manager.deploy(
        file(
            "\"a\": {\"modules\": [\"a.jar\"], \"exports\": [\"a/a=b\"], \"policy\": \"all\"}",
            "\"b\": {\"modules\": [\"b.jar\"], \"policy\": \"all\"}"));

    for (LayerSpec.Builder spec :
        List.of(
            Workspace.layer("b").modules(b.toString()),
            Workspace.layer("a").modules(a.toString()).exports("a/a=b"))) {
      assertThat(manager.replace(spec.build()).retirement().awaitUnloaded(LONG)).isTrue();
      assertThat(module("a").isExported("a", module("b"))).isTrue();
    }
    assertThat(module("b").getClassLoader().loadClass("a.A").getModule()).isSameAs(module("a"));
  }

  private Module module(String name) {
    return Workspace.module(manager.layer(name).orElseThrow(), name);
  }

  private String layer(String name, String id, String parent) {
    return "\"%s\": {\"parents\": [%s], \"classpath\": [\"%s\"], \"policy\": \"all\"}"
        .formatted(
            name, parent.isEmpty() ? "" : "\"" + parent + "\"", jar(id + ".jar", id).getFileName());
  }

  private Path file(String... layers) throws IOException {
    return Files.writeString(
        dir.resolve("layers.json"), "{\"layers\": {" + String.join(", ", layers) + "}}");
  }
}
