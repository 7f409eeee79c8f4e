package dev.layersandbox.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.layersandbox.fixtures.JarBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ClassContractTest extends LoaderContract {
  @Test
  void classIsDefinedOnceInItsModuleWhetherExportedOrNot() throws Exception {
    for (String name : List.of("lib.api.Service", "lib.impl.Hidden")) {
      Class<?> type = loader.loadClass(name);
      assertThat(type.getModule()).isSameAs(lib);
      assertThat(type.getClassLoader()).isSameAs(loader);
      assertThat(Class.forName(name, false, loader)).isSameAs(type);
    }
  }

  @Test
  void unexportedClassIsNotAccessible() throws Exception {
    Class<?> hidden = loader.loadClass("lib.impl.Hidden");
    assertThatThrownBy(() -> hidden.getConstructor().newInstance())
        .isInstanceOf(IllegalAccessException.class);
  }

  @Test
  void missingOrMalformedNameIsNotFound() {
    for (String name :
        List.of(
            "lib.api.Missing",
            "no.Such",
            "Missing",
            "",
            "lib/api/Service",
            "lib.api.",
            "java.lang.Missing",
            "module-info",
            "[Ljava.lang.String;")) {
      assertThatThrownBy(() -> loader.loadClass(name), "%s", name)
          .isInstanceOf(ClassNotFoundException.class);
    }
  }

  @Test
  void missingClassIsNamedAsItWasAskedFor() {
    assertThatThrownBy(() -> loader.loadClass("no.such.Type")).hasMessage("no.such.Type");
    assertThatThrownBy(() -> loader.loadClass("java.lang.Nil")).hasMessage("java.lang.Nil");
  }

  @Test
  void jdkClassesAreTheJdksAndTheHostsAreNotFound() throws Exception {
    assertThat(loader.loadClass("java.sql.Driver")).isSameAs(java.sql.Driver.class);
    assertThatThrownBy(() -> loader.loadClass(Test.class.getName()))
        .isInstanceOf(ClassNotFoundException.class);
  }

  @Test
  void forNameWithAModuleFindsOnlyThatModulesClasses() {
    assertThat(Class.forName(module("app"), "lib.impl.Hidden")).isNull();
    assertThat(Class.forName(loader.getUnnamedModule(), "lib.impl.Hidden")).isNull();
    assertThat(Class.forName(lib, "lib.impl.Hidden").getModule()).isSameAs(lib);
    assertThat(Class.forName(module("app"), "lib.impl.Hidden")).isNull();
    assertThat(Class.forName(lib, "lib.impl.Missing")).isNull();
    assertThat(Class.forName(lib, "java.lang.String")).isNull();
  }

  @Test
  void codeSourceIsTheJarOrTheDirectory() throws Exception {
    assertThat(location("lib.api.Service")).isEqualTo(libJar.toUri().toURL().toString());
    assertThat(location("exploded.impl.Hidden"))
        .isEqualTo(explodedDirectory.toUri().toURL().toString());
    assertThat(layer.configuration().findModule("lib").orElseThrow().reference().location())
        .contains(libJar.toUri());
  }

  @Test
  void packageOfAModuleIsSealedAndOnlyOursHasManifestData() throws Exception {
    Package api = loader.loadClass("lib.api.Service").getPackage();

    assertThat(api.isSealed()).isTrue();
    assertThat(api.getImplementationVersion()).isEqualTo(loaders == Loaders.JDK ? null : "7");
    assertThat(loader.getDefinedPackage("lib.api")).isSameAs(api);
  }

  @Test
  void annotationOfAModuleIsReadFromItsDescriptor() {
    Path jar = JarBuilder.of("@Deprecated\nmodule old {}").writeTo(dir.resolve("old.jar"));
    Module old = define(List.of(), jar).findModule("old").orElseThrow();

    assertThat(old.isAnnotationPresent(Deprecated.class)).isTrue();
  }

  @Test
  void requiredPlainJarIsAnAutomaticModule() throws Exception {
    Module auto = loader.loadClass("auto.impl.Plain").getModule();

    assertThat(auto.getDescriptor().isAutomatic()).isTrue();
    assertThat(auto.getDescriptor().toNameAndVersion()).isEqualTo("auto@1.5");
    assertThat(auto.getPackages()).containsExactly("auto.impl");
    assertThat(auto.isOpen("auto.impl")).isTrue();
    assertThat(List.of(lib, module("app"), loader.getUnnamedModule())).allMatch(auto::canRead);
    assertThat(lib.canRead(auto)).isFalse();
    assertThat(lib.canRead(loader.getUnnamedModule())).isFalse();
  }

  @Test
  void serviceLoaderFindsExplicitAndAutomaticProvidersOnce() throws Exception {
    assertThat(providersSeenBy(loader)).isEqualTo("[auto.impl.Plain, lib.impl.Hidden]");
  }

  @Test
  void childUsesTheClassesAndProvidersOfItsParent() throws Exception {
    ModuleLayer parent = define(List.of(), libJar);
    ClassLoader child = Loaders.loaderOf(define(List.of(parent), copyOfApp(), autoJar));

    assertThat(child.loadClass("lib.api.Service").getModule().getLayer()).isSameAs(parent);
    assertThat(providersSeenBy(child)).isEqualTo("[auto.impl.Plain, lib.impl.Hidden]");
    assertThatThrownBy(() -> parent.findLoader("lib").loadClass("app.Finder"))
        .isInstanceOf(ClassNotFoundException.class);
  }

  @Test
  void exportedClassOfASecondParentIsFound() throws Exception {
    ModuleLayer first = define(List.of(), explodedDirectory);
    ModuleLayer second = define(List.of(), libJar);
    ModuleLayer child = define(List.of(first, second), ModuleJar.of("c", "lib").writeIn(dir));

    assertThat(Loaders.loaderOf(child).loadClass("lib.api.Service").getModule().getLayer())
        .isSameAs(second);
  }

  @Test
  void childsOwnModuleHidesTheParentsWholePackage() throws Exception {
    Path newer =
        JarBuilder.of("module lib {}", "package lib.impl; class Other {}")
            .writeTo(dir.resolve("newer.jar"));
    ClassLoader child = Loaders.loaderOf(define(List.of(define(List.of(), libJar)), newer));

    assertThat(child.loadClass("lib.impl.Other").getClassLoader()).isSameAs(child);
    assertThatThrownBy(() -> child.loadClass("lib.impl.Hidden"))
        .isInstanceOf(ClassNotFoundException.class);
  }

  @Test
  void interruptedThreadLoadsClassesAndStaysInterrupted() throws Exception {
    Thread.currentThread().interrupt();
    try {
      assertThat(loader.loadClass("lib.impl.Hidden").getModule()).isSameAs(lib);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void threadsThatLoadTheSameClassesAtOnceAllSucceed() throws Exception {
    List<String> names = new ArrayList<>();
    StringBuilder source = new StringBuilder("package many; class C0 {}");
    for (int i = 1; i < 150; i++) {
      source.append(" class C%d extends C%d {}".formatted(i, i / 2));
      names.add("many.C" + i);
    }
    Path jar = JarBuilder.of("module many {}", source.toString()).writeTo(dir.resolve("many.jar"));
    Module many = define(List.of(), jar).findModule("many").orElseThrow();
    CyclicBarrier start = new CyclicBarrier(4);
    List<Callable<List<Class<?>>>> tasks = new ArrayList<>();
    for (int seed = 0; seed < 4; seed++) {
      List<String> order = new ArrayList<>(names);
      Collections.shuffle(order, new Random(seed));
      boolean byModule = seed % 2 == 0;
      tasks.add(
          () -> {
            start.await();
            List<Class<?>> loaded = new ArrayList<>();
            for (String name : order) {
              loaded.add(
                  byModule ? Class.forName(many, name) : many.getClassLoader().loadClass(name));
            }
            return loaded;
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      for (Future<List<Class<?>>> loaded : threads.invokeAll(tasks, 60, TimeUnit.SECONDS)) {
        assertThat(loaded.get()).hasSameSizeAs(names).allMatch(type -> type.getModule() == many);
      }
    } finally {
      threads.shutdownNow();
    }
    assertThat(many.getClassLoader().isRegisteredAsParallelCapable()).isTrue();
  }

  private Path copyOfApp() throws Exception {
    return Files.copy(appJar, dir.resolve("child.jar"));
  }

  private String location(String className) throws Exception {
    return loader
        .loadClass(className)
        .getProtectionDomain()
        .getCodeSource()
        .getLocation()
        .toString();
  }

  private static Object providersSeenBy(ClassLoader loader) throws Exception {
    return ((Supplier<?>) loader.loadClass("app.Finder").getConstructor().newInstance()).get();
  }
}
