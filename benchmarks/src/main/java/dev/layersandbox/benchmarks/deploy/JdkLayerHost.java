package dev.layersandbox.benchmarks.deploy;

import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.List;

/** {@code ModuleFinder} and {@code defineModulesWithOneLoader}, given the very jars to use. */
final class JdkLayerHost implements PluginHost {
  @Override
  public Release install(Path directory, List<Path> jars) {
    return () -> {
      ModuleLayer boot = ModuleLayer.boot();
      Configuration configuration =
          boot.configuration()
              .resolve(
                  ModuleFinder.of(jars.toArray(Path[]::new)),
                  ModuleFinder.of(),
                  List.of(JacksonPlugin.MODULE));
      ClassLoader loader =
          boot.defineModulesWithOneLoader(configuration, ClassLoader.getPlatformClassLoader())
              .findLoader(JacksonPlugin.MODULE);
      return new Deployed(input -> JacksonPlugin.callIn(loader, input), () -> {});
    };
  }
}
