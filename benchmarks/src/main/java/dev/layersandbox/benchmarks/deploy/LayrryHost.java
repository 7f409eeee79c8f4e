package dev.layersandbox.benchmarks.deploy;

import java.nio.file.Path;
import java.util.List;
import org.moditect.layrry.LayerBuilder;
import org.moditect.layrry.Layers;
import org.moditect.layrry.Resolvers;

/** Layrry with a flat local repository and no Maven. It defines a layer only to run its main. */
final class LayrryHost implements PluginHost {
  @Override
  public Release install(Path directory, List<Path> jars) {
    LayerBuilder layer =
        Layers.builder()
            .resolve(Resolvers.remote().enabled(false).workOffline(true))
            .resolve(Resolvers.local().withLocalRepo("jars", directory, "flat"))
            .layer("plugin");
    for (Path jar : jars) {
      layer.withModule(jar.getFileName().toString().replaceFirst("(.*)-(.*)\\.jar", "any:$1:$2"));
    }
    Layers layers = layer.build();
    Call defineAndRun =
        input -> {
          String[] inAndOut = {input};
          layers.run(JacksonPlugin.MODULE + "/" + JacksonPlugin.CLASS, inAndOut);
          return inAndOut[0];
        };
    return () -> new Deployed(defineAndRun, () -> {});
  }
}
