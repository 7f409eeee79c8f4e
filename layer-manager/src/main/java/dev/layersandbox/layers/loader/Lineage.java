package dev.layersandbox.layers.loader;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How loaders are related. Calls no method that a guest's loader could override. */
public final class Lineage {
  private Lineage() {}

  /** Returns this loader if it is a layer's own, or else the nearest such among its parents. */
  public static @Nullable ClassLoader layerLoaderOf(@Nullable ClassLoader loader) {
    ClassLoader next = loader;
    while (next != null && !(next instanceof LayerLoader)) {
      next = next.getParent();
    }
    return next;
  }

  /** Returns a loader, and then each that it may ask for a class, of every parent layer. */
  public static List<ClassLoader> of(@Nullable ClassLoader loader) {
    List<ClassLoader> lineage = new ArrayList<>();
    for (ClassLoader next = loader; next != null; next = next.getParent()) {
      lineage.add(next);
      if (next instanceof LayerLoader) {
        lineage.addAll(((LayerLoader) next).upstream);
        break;
      }
    }
    return lineage;
  }

  /** Whether {@code other} is in the lineage of {@code loader}. */
  public static boolean includes(@Nullable ClassLoader loader, @Nullable ClassLoader other) {
    return of(loader).stream().anyMatch(each -> each == other);
  }
}
