package dev.layersandbox.layers;

import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The two implementations that the loader contract is run against. */
enum Loaders {
  JDK {
    @Override
    ModuleLayer define(LayerManager manager, List<ModuleLayer> parents, Path... modules) {
      List<ModuleLayer> layers = parents.isEmpty() ? List.of(ModuleLayer.boot()) : parents;
      ModuleFinder finder = ModuleFinder.of(modules);
      Configuration configuration =
          Configuration.resolve(
              finder,
              layers.stream().map(ModuleLayer::configuration).toList(),
              ModuleFinder.of(),
              finder.findAll().stream().map(module -> module.descriptor().name()).toList());
      ClassLoader parent =
          parents.isEmpty() ? ClassLoader.getPlatformClassLoader() : loaderOf(parents.get(0));
      return ModuleLayer.defineModulesWithOneLoader(configuration, layers, parent).layer();
    }
  },

  SANDBOX {
    @Override
    ModuleLayer define(LayerManager manager, List<ModuleLayer> parents, Path... modules) {
      List<String> parentNames = new ArrayList<>();
      for (ModuleLayer parent : parents) {
        parentNames.add(loaderOf(parent).getName().replace("/app", ""));
      }
      LayerSpec.Builder spec =
          Workspace.layer(String.valueOf(modules[0].getFileName()))
              .parents(parentNames.toArray(String[]::new))
              .modules(Stream.of(modules).map(Path::toString).toArray(String[]::new));
      return manager.deploy(spec.build()).moduleLayer();
    }
  };

  /** A plain jar must be required by one of the other modules. */
  abstract ModuleLayer define(LayerManager manager, List<ModuleLayer> parents, Path... modules);

  static ClassLoader loaderOf(ModuleLayer layer) {
    return layer.modules().iterator().next().getClassLoader();
  }
}
