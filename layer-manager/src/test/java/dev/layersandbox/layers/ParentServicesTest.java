package dev.layersandbox.layers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ServiceLoader} in layers with several parents. */
class ParentServicesTest extends Workspace {
  private static Path jars;

  @BeforeAll
  static void buildModules(@TempDir Path temporary) {
    jars = temporary;
    Path api =
        JarBuilder.of(
                "module api { exports api; provides api.Service with api.Default; }",
                "package api; public interface Service {}",
                "package api; public class Default implements Service {}")
            .writeTo(jars.resolve("api.jar"));
    for (String name : List.of("left", "right")) {
      JarBuilder.of(
              "module %s { requires api; provides api.Service with %<s.Impl; }".formatted(name),
              "package %s; public class Impl implements api.Service {}".formatted(name))
          .against(api)
          .writeTo(jars.resolve(name + ".jar"));
    }
    JarBuilder.of(
            "module factory { requires api;"
                + " provides api.Service with made.Wide, made.Narrow, made.Secretive; }",
            "package made; public interface Wide {"
                + " static api.Service provider() { return new Product(); } }",
            "package made; public class Narrow { private Narrow() {}"
                + " public static product.Open provider() { return new product.Open(); } }",
            "package made; public class Secretive {"
                + " public static Product provider() { return new Product(); } }",
            "package made; class Product implements api.Service {}",
            "package product; public class Open implements api.Service {}")
        .against(api)
        .writeTo(jars.resolve("factory.jar"));
    JarBuilder.of("package plain; public class Impl implements api.Service {}")
        .file("META-INF/services/api.Service", "plain.Impl")
        .against(api)
        .writeTo(jars.resolve("plain.jar"));
    JarBuilder.of(
            "module jdk.service { provides java.util.function.Supplier with s.S; }",
            "package s; public class S implements java.util.function.Supplier<String> {"
                + " public String get() { return getClass().getClassLoader().getName(); } }")
        .writeTo(jars.resolve("supplier.jar"));
  }

  @BeforeEach
  void deployParents() {
    deploy(layer("api").modules(jar("api")));
    deploy(layer("left").parents("api").modules(jar("left")));
    deploy(layer("right").parents("api").modules(jar("right")));
  }

  @Test
  void childOfADiamondFindsEachProviderOnceInTheOrderOfItsParents() throws Exception {
    assertThat(created(deploy(layer("a").parents("left", "right"))))
        .containsExactly("left.Impl", "right.Impl", "api.Default");
    assertThat(created(deploy(layer("b").parents("right", "left"))))
        .containsExactly("right.Impl", "left.Impl", "api.Default");
  }

  @Test
  void parentIsNotShownItsSiblingsProviders() throws Exception {
    deploy(layer("child").parents("left", "right"));

    assertThat(created(manager.layer("right").orElseThrow()))
        .containsExactly("right.Impl", "api.Default");
  }

  @Test
  void ancestorThatIsAlsoAParentCountsOnce() throws Exception {
    assertThat(created(deploy(layer("a").parents("api", "left"))))
        .containsExactly("left.Impl", "api.Default");
    assertThat(created(deploy(layer("b").parents("left", "api"))))
        .containsExactly("left.Impl", "api.Default");
  }

  @Test
  void diamondOfDiamondsHasEachProviderOnce() throws Exception {
    deploy(layer("a").parents("left", "right"));
    deploy(layer("b").parents("right", "left"));

    assertThat(created(deploy(layer("c").parents("a", "b"))))
        .containsExactlyInAnyOrder("left.Impl", "right.Impl", "api.Default");
  }

  @Test
  void providerOfTheChildOrOfAPlatformSideIsFoundOnce() throws Exception {
    deploy(layer("low").parents("api").platform(jar("left")));

    assertThat(created(deploy(layer("c").parents("low", "api").platform(jar("right")))))
        .containsExactlyInAnyOrder("right.Impl", "left.Impl", "api.Default");
  }

  @Test
  void providerInAPlainJarOfAnyParentIsFoundOnce() throws Exception {
    deploy(layer("path").parents("api").classpath(jar("plain")));
    deploy(layer("auto").parents("api").modules(jar("plain"), "plain"));

    for (String parent : List.of("path", "auto")) {
      assertThat(created(deploy(layer("of " + parent).parents(parent, "right"))))
          .containsExactlyInAnyOrder("plain.Impl", "right.Impl", "api.Default");
    }
  }

  @Test
  void providerTypeIsTheRealClass() throws Exception {
    Layer child = deploy(layer("child").parents("left", "right"));

    assertThat(load(child).stream().map(provider -> provider.type().getModule()))
        .containsExactly(module(child, "left"), module(child, "right"), module(child, "api"));
  }

  @Test
  void factoriesOfAFirstParentBehaveAsInTheParentItself() throws Exception {
    Layer parent = deploy(layer("factory").parents("api").modules(jar("factory")));
    Layer child = deploy(layer("child").parents("factory", "right"));

    assertThat(created(child))
        .containsExactly(
            "made.Product", "product.Open", "made.Product", "right.Impl", "api.Default");
    assertThat(types(child)).containsAll(types(parent));
  }

  @Test
  void oneProviderClassInTwoParentsIsFoundInBoth() {
    deploy(layer("one").modules(jar("supplier")));
    deploy(layer("two").modules(jar("supplier")));
    ClassLoader child = deploy(layer("child").parents("one", "two")).classLoader();

    assertThat(ServiceLoader.load(Supplier.class, child))
        .map(supplier -> String.valueOf(supplier.get()))
        .containsExactly("one/app", "two/app");
  }

  @Test
  void serviceLoaderByModuleLayerFindsEachProviderOnce() throws Exception {
    Layer child = deploy(layer("child").parents("left", "right"));
    Class<?> service = child.classLoader().loadClass("api.Service");

    assertThat(ServiceLoader.load(child.moduleLayer(), service))
        .map(provider -> provider.getClass().getName())
        .containsExactlyInAnyOrder("left.Impl", "right.Impl", "api.Default");
  }

  @Test
  void layerWithItsOwnCopyOfAnApiSkipsTheParentsServiceFiles() throws Exception {
    deploy(layer("path").classpath(jar("api"), jar("plain")));

    assertThat(created(deploy(layer("own").parents("path").modules(jar("api")))))
        .containsExactly("api.Default");
  }

  @Test
  void layerWithItsOwnCopyOfAnApiSkipsTheParentsModuleProviders() throws Exception {
    assertThat(created(deploy(layer("own").parents("left", "right").modules(jar("api")))))
        .containsExactly("api.Default");
  }

  private static String jar(String name) {
    return jars.resolve(name + ".jar").toString();
  }

  private static ServiceLoader<?> load(Layer layer) throws ClassNotFoundException {
    return ServiceLoader.load(layer.classLoader().loadClass("api.Service"), layer.classLoader());
  }

  private static List<String> created(Layer layer) throws ClassNotFoundException {
    return load(layer).stream().map(provider -> provider.get().getClass().getName()).toList();
  }

  private static List<String> types(Layer layer) throws ClassNotFoundException {
    return load(layer).stream().map(provider -> provider.type().getName()).toList();
  }
}
