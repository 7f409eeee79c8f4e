package dev.layersandbox.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.layersandbox.fixtures.JarBuilder;
import dev.layersandbox.fixtures.RealJars;
import dev.layersandbox.repository.Repository;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LayerManagerTest extends Workspace {
  @Test
  void layersOfAFileAreDeployedParentsFirst() throws IOException {
    List<Layer> layers =
        manager.deploy(
            json(
                """
                {"layers": {"child": {"policy": "all", "parents": ["base"]},
                            "base": {"policy": "all"}}}
                """));

    assertThat(layers).map(Layer::name).containsExactly("base", "child");
    assertThat(manager.layer("child")).containsSame(layers.get(1));
  }

  @Test
  void jsonAndBuilderGiveTheSameLayer() throws IOException {
    ModuleJar.of("low@1").exports("low").writeIn(repo);
    ModuleJar.of("low@2").exports("low").writeIn(repo);
    ModuleJar.of("shared@1").writeIn(repo);
    ModuleJar.of("high@1", "shared").writeIn(repo);
    JarBuilder.of().file("mark.txt", "a").writeTo(dir.resolve("lib/a.jar"));
    JarBuilder.of().file("mark.txt", "b").writeTo(dir.resolve("lib/b.jar"));
    deploy(layer("base").modules("shared"));

    manager.deploy(
        json(
            """
            {"$schema": "x", "version": 1, "layers": {"json": {
              "policy": "all", "parents": ["base"], "platform": ["low@1"], "modules": ["high"],
              "classpath": ["lib/*"], "opens": ["low/low=high"], "reads": ["high=low"],
              "main": "high/p.Main"}}}
            """));
    deploy(
        layer("built")
            .parents("base")
            .platform("low@1")
            .modules("high")
            .classpath(dir + "/lib/*")
            .opens("low/low=high")
            .reads("high=low")
            .main("high/p.Main"));

    for (String name : List.of("json", "built")) {
      Layer layer = manager.layer(name).orElseThrow();
      assertThat(Stream.of("shared", "low", "high").map(module -> seen(layer, module)))
          .containsExactly(
              "shared@1 in base/app",
              "low@1 in " + name + "/platform",
              "high@1 in " + name + "/app");
      assertThat(module(layer, "low").isOpen("low", module(layer, "high"))).isTrue();
      assertThat(module(layer, "high").canRead(module(layer, "low"))).isTrue();
      assertThat(texts(layer.classLoader(), "mark.txt")).containsExactly("a", "b");
    }
  }

  @Test
  void withoutTheAgentWhatWouldGoUnenforcedIsRefused() {
    assertThatThrownBy(() -> manager.deploy(LayerSpec.named("unstated").build()))
        .hasMessageContainingAll(
            "its policy cannot be enforced", "-javaagent:lib/sandbox-agent.jar");
    assertThatThrownBy(() -> deploy(layer("own").properties(Map.of("p", "v"))))
        .hasMessageContainingAll("it cannot have its own properties", "-javaagent:");
    assertThat(manager.layer("unstated")).isEmpty();
  }

  @Test
  void repositoriesOfAFileGoBeforeTheManagers() throws IOException {
    ModuleJar.of("lib@2").writeIn(repo);
    ModuleJar.of("lib@1").writeIn(dir.resolve("near"));
    Path file =
        json(
            """
            {"repositories": ["near"], "layers": {"a": {"policy": "all", "modules": ["lib"]}}}
            """);

    assertThat(seen(manager.deploy(file).get(0), "lib")).isEqualTo("lib@1 in a/app");
  }

  @Test
  void fileIsReadWhileTheContextLoaderHasItsOwnJsonLibrary() throws IOException {
    String[] parsson =
        RealJars.of("org.eclipse.parsson:parsson:1.1.9").stream()
            .map(Path::toString)
            .toArray(String[]::new);
    Repository.at(repo).add(ModuleJar.of("lib@1").writeIn(dir));
    Path file = json("{\"layers\": {\"a\": {\"policy\": \"all\", \"modules\": [\"lib\"]}}}");
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(deploy(layer("guest").classpath(parsson)).classLoader());
    try {
      assertThat(seen(manager.deploy(file).get(0), "lib")).isEqualTo("lib@1 in a/app");
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  @Test
  void fileWithOneFaultyLayerDeploysNoneAndCanBeTriedAgain() throws IOException {
    ModuleJar.of("good").writeIn(repo);
    Path file =
        json(
            """
            {"layers": {"a": {"policy": "all", "modules": ["good"]},
                        "b": {"policy": "all", "modules": ["late"]}}}
            """);

    assertThatThrownBy(() -> manager.deploy(file)).isInstanceOf(LayerException.class);
    assertThat(manager.layer("a")).isEmpty();
    ModuleJar.of("late").writeIn(repo);
    assertThat(manager.deploy(file)).hasSize(2);
  }

  @Test
  void everyProblemOfALayerIsReportedAtOnce() throws IOException {
    Path damaged = Files.writeString(dir.resolve("damaged.jar"), "text");
    ModuleJar.of("a", "b", "missing").exports("p").writeIn(repo);
    ModuleJar.of("b", "a").exports("p").writeIn(repo);

    assertThatThrownBy(() -> deploy(layer("app").modules("a").classpath(damaged.toString())))
        .hasMessageContainingAll(
            damaged + " is damaged or is not a jar",
            "module missing is not in any repository",
            "cycle  a -> b -> a",
            "package p is in two modules");
  }

  @Test
  void builderReportsEveryMalformedValue() {
    assertThatThrownBy(() -> layer("app").modules("a b").opens("x").build())
        .isInstanceOf(LayerException.class)
        .hasMessageContainingAll("\"a b\" is not a module", "\"x\" is not of the form");
    assertThatThrownBy(() -> LayerSpec.named("a/b")).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void nameThatIsTakenIsRefusedAndTheFirstLayerStays() {
    Layer first = deploy(layer("app"));

    assertThatThrownBy(() -> deploy(layer("app")))
        .hasMessage(
            "layer \"app\": a layer of this name is already deployed\n  fix  replace it, or choose another name");
    assertThat(manager.layer("app")).containsSame(first);
  }

  @Test
  void closedManagerHasNoLayersAndDeploysNone() {
    deploy(layer("app"));
    manager.close();

    assertThat(manager.layer("app")).isEmpty();
    assertThatThrownBy(() -> deploy(layer("other"))).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void closeLeavesNoJarOpen() throws Exception {
    assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")));
    JarBuilder.of("module m {}", "package m; class C {}")
        .file("m.txt", "m")
        .writeTo(repo.resolve("m.jar"));
    Path plain = JarBuilder.of().file("p.txt", "p").writeTo(dir.resolve("p.jar"));
    Layer layer = deploy(layer("app").platform("m").classpath(plain.toString()));
    ClassLoader loader = layer.classLoader();
    assertThat(loader.loadClass("m.C").getModule().getName()).isEqualTo("m");
    assertThat(text(module(layer, "m").getResourceAsStream("m.txt"))).isEqualTo("m");
    assertThat(text(loader.getResourceAsStream("p.txt"))).isEqualTo("p");
    URL url = loader.getResource("p.txt");
    assertThat(text(url.openStream())).isEqualTo("p");
    assertThat(openFiles()).containsExactly("m.jar", "p.jar");

    manager.close();

    assertThat(loader.getResource("p.txt")).isNull();
    assertThatThrownBy(url::openStream).hasMessageEndingWith("belongs to a layer that is closed");
    assertThat(openFiles()).isEmpty();
  }

  @Test
  void failedDeploymentLeavesNoJarOpen() throws Exception {
    assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")));
    ModuleJar.of("a", "missing").writeIn(repo);

    assertThatThrownBy(() -> deploy(layer("app").modules("a"))).isInstanceOf(LayerException.class);
    assertThat(openFiles()).isEmpty();
  }

  private Path json(String text) throws IOException {
    return Files.writeString(dir.resolve("layers.json"), text);
  }

  /** Returns the names of the test's files, and of the private copies of jars, that are open. */
  private List<String> openFiles() throws IOException {
    TreeSet<Path> open = new TreeSet<>();
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      for (Path descriptor : descriptors.toList()) {
        try {
          open.add(Files.readSymbolicLink(descriptor));
        } catch (NoSuchFileException closedMeanwhile) {
          // It is not open, then.
        }
      }
    }
    open.removeIf(
        file ->
            !file.startsWith(dir)
                && !file.toString().matches(".*/sandbox-private-\\d+-[mpa].jar.*"));
    return open.stream()
        .map(
            file ->
                file.getFileName()
                    .toString()
                    .replaceAll("^sandbox-private-\\d+-| \\(deleted\\)$", ""))
        .sorted()
        .toList();
  }
}
