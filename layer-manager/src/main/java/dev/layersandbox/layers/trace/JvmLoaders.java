package dev.layersandbox.layers.trace;

import dev.layersandbox.layers.loader.SearchStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names the loaders of the JVM's log, which gives only an address and a class for each. */
final class JvmLoaders {
  private static final Pattern DESCRIPTION = Pattern.compile("(0x\\p{XDigit}+).*? a '([^']+)'");
  private static final String OF_LAYER = SearchStep.class.getPackageName() + ".LayerLoader";
  private static final Map<String, String> BUILT_IN =
      Map.of(
          "jdk.internal.loader.ClassLoaders$PlatformClassLoader", SearchStep.PLATFORM,
          "jdk.internal.loader.ClassLoaders$AppClassLoader", SearchStep.LAUNCHER);

  /** Those that are neither the JDK's three nor a layer's. */
  final List<Loader> others = new ArrayList<>();

  private final Loader bootstrap = new Loader(SearchStep.BOOTSTRAP, "", false);
  private final Map<String, Loader> byAddress = new HashMap<>();
  private final Map<String, Integer> countByType = new HashMap<>();

  static final class Loader {
    final String address;
    final boolean ofLayer;
    String name;
    int classes;

    private Loader(String name, String address, boolean ofLayer) {
      this.name = name;
      this.address = address;
      this.ofLayer = ofLayer;
    }
  }

  Loader describedAs(String description) {
    Matcher parts = DESCRIPTION.matcher(description);
    if (!parts.find()) {
      return bootstrap;
    }
    String type = parts.group(2).replace('/', '.');
    return byAddress.computeIfAbsent(parts.group(1) + type, address -> newLoader(address, type));
  }

  private Loader newLoader(String address, String type) {
    String builtIn = BUILT_IN.get(type);
    if (builtIn != null) {
      return new Loader(builtIn, address, false);
    }
    if (type.equals(OF_LAYER)) {
      return new Loader("a layer's loader", address, true);
    }
    Loader loader =
        new Loader(type + "#" + countByType.merge(type, 1, Integer::sum), address, false);
    // Before JDK 22 reflection makes a loader for each method that is called often, and the
    // launcher makes one too.
    if (!type.equals("jdk.internal.reflect.DelegatingClassLoader")
        && !type.startsWith("dev.layersandbox.layers.jvm.")) {
      others.add(loader);
    }
    return loader;
  }

  /** A later loader may be given the same address. */
  void unloaded(Loader loader) {
    byAddress.remove(loader.address, loader);
  }
}
