package dev.layersandbox.layers.pins;

import dev.layersandbox.layers.loader.Lineage;
import dev.layersandbox.layers.retire.Leftovers;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What belongs to a retired layer: all from its loaders, those below them and those it made. */
final class Target {
  private final List<ClassLoader> loaders;
  private final String namePrefix;
  private final IdentityHashMap<ClassLoader, Boolean> known = new IdentityHashMap<>();

  Target(List<ClassLoader> loaders) {
    this.loaders = loaders;
    namePrefix = layerName(loaders.get(0)) + "/";
  }

  /** Returns the loader that an object stands for, or else that of its class. */
  static @Nullable ClassLoader loaderOf(Object object) {
    if (object instanceof Class) {
      return ((Class<?>) object).getClassLoader();
    }
    if (object instanceof Module) {
      return ((Module) object).getClassLoader();
    }
    return object instanceof ClassLoader
        ? (ClassLoader) object
        : object.getClass().getClassLoader();
  }

  boolean has(Object object) {
    return hasLoader(loaderOf(object));
  }

  boolean hasLoader(@Nullable ClassLoader loader) {
    if (loader == null) {
      return false;
    }
    Boolean answer = known.get(loader);
    if (answer == null) {
      answer =
          loaders.stream().anyMatch(own -> Lineage.includes(loader, own))
              || Leftovers.haveOneOwner(loader, loaders.get(0))
              || hasLoader(loader.getClass().getClassLoader());
      known.put(loader, answer);
    }
    return answer;
  }

  /** Returns the name of the descendant layer that a loader belongs to, if it is not this one's. */
  @Nullable String descendantWith(@Nullable ClassLoader loader) {
    ClassLoader layers = Lineage.layerLoaderOf(loader);
    return layers == null || !hasLoader(layers) || isNamedLikeOwn(layers.getName())
        ? null
        : layerName(layers);
  }

  static String layerName(ClassLoader layerLoader) {
    return String.valueOf(layerLoader.getName()).replaceFirst("/\\w+$", "");
  }

  /**
   * Returns the innermost frame of the layer's code. Where a frame's class is not known, its
   * loader's name decides; a successor has that name too, but is its threads' context loader.
   */
  @Nullable StackTraceElement frameIn(
      List<StackTraceElement> stack,
      Function<StackTraceElement, @Nullable Object> classOf,
      @Nullable ClassLoader context) {
    ClassLoader serving = Lineage.layerLoaderOf(context);
    boolean servesNamesake =
        serving != null && !hasLoader(serving) && isNamedLikeOwn(serving.getName());
    for (StackTraceElement frame : stack) {
      Object type = classOf.apply(frame);
      if (type != null
          ? has(type)
          : !servesNamesake && isNamedLikeOwn(frame.getClassLoaderName())) {
        return frame;
      }
    }
    return null;
  }

  private boolean isNamedLikeOwn(@Nullable String name) {
    return name != null && name.startsWith(namePrefix);
  }
}
