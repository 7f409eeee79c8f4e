package dev.layersandbox.layers;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The modules of the tests that must hold for the JDK's loader and for ours alike. */
@ParameterizedClass
@EnumSource(Loaders.class)
abstract class LoaderContract extends Workspace {
  static final String ODD_NAME = "web-files/a b#c%20+?.txt";

  static Path libJar;
  static Path autoJar;
  static Path appJar;
  static Path explodedDirectory;

  @Parameter Loaders loaders;
  ModuleLayer layer;
  ClassLoader loader;
  Module lib;

  @BeforeAll
  static void buildModules(@TempDir Path temporary) throws IOException {
    Path jars = temporary.toRealPath().resolve("with space");
    libJar =
        withResources(
                "lib",
                JarBuilder.of(
                    "module lib { exports lib.api; opens lib.open; opens lib.friend to app;"
                        + " provides lib.api.Service with lib.impl.Hidden; }",
                    "package lib.api; public interface Service {}",
                    "package lib.impl; public class Hidden implements lib.api.Service {}",
                    "package lib.open; class Open {}",
                    "package lib.friend; class Friend {}"))
            .manifest("Implementation-Version", "7")
            .writeTo(jars.resolve("lib.jar"));
    autoJar =
        withResources(
                "auto",
                JarBuilder.of(
                    "package auto.impl; public class Plain implements lib.api.Service {}"))
            .against(libJar)
            .file("META-INF/services/lib.api.Service", "auto.impl.Plain")
            .writeTo(jars.resolve("auto-1.5.jar"));
    appJar =
        JarBuilder.of(
                "module app { requires lib; requires auto; exports app; uses lib.api.Service; }",
                """
                package app;
                import java.util.*;
                public class Finder implements java.util.function.Supplier<Object> {
                  public Object get() {
                    List<String> found = new ArrayList<>();
                    for (Object s : ServiceLoader.load(lib.api.Service.class, getClass().getClassLoader())) {
                      found.add(s.getClass().getName());
                    }
                    Collections.sort(found);
                    return found.toString();
                  }
                }
                """)
            .against(libJar, autoJar)
            .writeTo(jars.resolve("app.jar"));
    explodedDirectory =
        withResources(
                "exploded",
                JarBuilder.of(
                    "module exploded { opens exploded.open; }",
                    "package exploded.impl; class Hidden {}",
                    "package exploded.open; class Open {}"))
            .explodeTo(jars.resolve("exploded"));
  }

  private static JarBuilder withResources(String name, JarBuilder jar) {
    return jar.file(name + "/impl/secret.txt", "secret")
        .file(name + "/impl/deeper/secret.txt", "secret")
        .file(name + "/open/open.txt", "open")
        .file(name + "/friend/friend.txt", "friend")
        .file(name + "-files/one.txt", "one")
        .file(name + "-files/sub/two.txt", "two")
        .file(name + "-" + ODD_NAME, "odd")
        .file("root.txt", name)
        .file("META-INF/notice.txt", name);
  }

  @BeforeEach
  final void defineLayer() {
    layer = define(List.of(), appJar, libJar, autoJar, explodedDirectory);
    loader = Loaders.loaderOf(layer);
    lib = module("lib");
  }

  final ModuleLayer define(List<ModuleLayer> parents, Path... modules) {
    return loaders.define(manager, parents, modules);
  }

  final Module module(String name) {
    return layer.findModule(name).orElseThrow();
  }
}
