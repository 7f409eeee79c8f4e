package dev.layersandbox.layers.loader;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Packages that a directive brought from a loader that need not be upstream. Such a loader may be
 * retired first, and its replacement then takes over. Thread safe.
 */
final class AddedRoutes {
  private final Map<String, List<WeakReference<LayerLoader>>> exporters =
      new ConcurrentHashMap<>(0);

  void add(String packageName, LayerLoader exporter) {
    exporters.compute(
        packageName,
        (same, old) -> {
          List<WeakReference<LayerLoader>> all =
              old == null ? new ArrayList<>() : new ArrayList<>(old);
          all.removeIf(reference -> ifOpen(reference) == null);
          all.add(new WeakReference<>(exporter));
          return all;
        });
  }

  @Nullable LayerLoader get(String packageName) {
    for (WeakReference<LayerLoader> reference : exporters.getOrDefault(packageName, List.of())) {
      LayerLoader exporter = ifOpen(reference);
      if (exporter != null) {
        return exporter;
      }
    }
    return null;
  }

  private static @Nullable LayerLoader ifOpen(WeakReference<LayerLoader> reference) {
    LayerLoader loader = reference.get();
    return loader == null || loader.closed ? null : loader;
  }
}
