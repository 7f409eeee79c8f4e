package dev.layersandbox.benchmarks.deploy;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jboss.modules.LocalModuleLoader;

/** One JBoss module with all four jars, which spares it the linking of several. */
final class JBossHost implements PluginHost {
  @Override
  public Release install(Path directory, List<Path> jars) throws IOException {
    Path module = Files.createDirectories(directory.resolve("plugin/main"));
    for (Path jar : jars) {
      Files.move(jar, module.resolve(jar.getFileName()));
    }
    Files.writeString(
        module.resolve("module.xml"),
        """
        <module xmlns="urn:jboss:module:1.9" name="plugin">
          <resources>%s</resources>
          <dependencies><module name="java.se"/></dependencies>
        </module>
        """
            .formatted(
                jars.stream()
                    .map(jar -> "<resource-root path=\"" + jar.getFileName() + "\"/>")
                    .collect(joining())));
    return () -> {
      LocalModuleLoader modules = new LocalModuleLoader(new File[] {directory.toFile()});
      ClassLoader loader = modules.loadModule("plugin").getClassLoader();
      return new Deployed(input -> JacksonPlugin.callIn(loader, input), modules);
    };
  }
}
