package dev.layersandbox.benchmarks.deploy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.pf4j.DefaultPluginManager;
import org.pf4j.PluginManager;

/** An unpacked PF4J plugin. Its class is loaded by name, which spares the search for extensions. */
final class Pf4jHost implements PluginHost {
  private final PluginManager manager;

  Pf4jHost(Path work) {
    manager = new DefaultPluginManager(work);
  }

  @Override
  public Release install(Path directory, List<Path> jars) throws IOException {
    Path lib = Files.createDirectory(directory.resolve("lib"));
    for (Path jar : jars) {
      Files.move(jar, lib.resolve(jar.getFileName()));
    }
    Files.writeString(
        directory.resolve("plugin.properties"), "plugin.id=plugin\nplugin.version=1.0.0\n");
    return () -> {
      String id = manager.loadPlugin(directory);
      manager.startPlugin(id);
      ClassLoader loader = manager.getPluginClassLoader(id);
      return new Deployed(
          input -> JacksonPlugin.callIn(loader, input), () -> manager.unloadPlugin(id));
    };
  }
}
