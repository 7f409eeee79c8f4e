package dev.layersandbox.benchmarks.deploy;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;

/** A {@code URLClassLoader} whose parent is the platform loader, so it searches no class path. */
final class UrlLoaderHost implements PluginHost {
  @Override
  public Release install(Path directory, List<Path> jars) throws IOException {
    URL[] urls = new URL[jars.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = jars.get(i).toUri().toURL();
    }
    return () -> {
      URLClassLoader loader = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
      return new Deployed(input -> JacksonPlugin.callIn(loader, input), loader);
    };
  }
}
