package dev.layersandbox.layers.retire;

import java.util.Iterator;
import javax.imageio.spi.IIORegistry;

/** Image I/O adds the plug-ins of whichever context class loader uses it first, for good. */
final class ImagePlugins {
  private ImagePlugins() {}

  /** Needs {@code java.desktop}. */
  static void remove(Ledger layer, Attempts attempts) {
    IIORegistry registry = IIORegistry.getDefaultInstance();
    for (Iterator<Class<?>> categories = registry.getCategories(); categories.hasNext(); ) {
      for (Iterator<?> all = registry.getServiceProviders(categories.next(), false);
          all.hasNext(); ) {
        Object plugin = all.next();
        if (layer.defines(plugin)) {
          attempts.add("remove an image plug-in", () -> registry.deregisterServiceProvider(plugin));
        }
      }
    }
  }
}
