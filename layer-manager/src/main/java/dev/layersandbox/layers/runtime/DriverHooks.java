package dev.layersandbox.layers.runtime;

import static dev.layersandbox.layers.jvm.Hook.on;

import dev.layersandbox.layers.jvm.Call;
import dev.layersandbox.layers.jvm.Hook;
import dev.layersandbox.layers.jvm.Jdk;
import dev.layersandbox.layers.loader.Lineage;
import java.lang.StackWalker.Option;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes {@code DriverManager} work in layers. By itself it looks for drivers once in a JVM's life,
 * through whichever context loader comes first, and gives a caller only those that it can load.
 */
final class DriverHooks {
  private static final StackWalker WALKER =
      StackWalker.getInstance(EnumSet.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES));

  private DriverHooks() {}

  static List<Hook> table() {
    return List.of(
        on(Drivers.MANAGER, "getConnection(String,Properties,Class) getDriver getDrivers() drivers")
            .before(c -> prepare()),
        on(Drivers.MANAGER, "isDriverAllowed(Driver,ClassLoader)").answer(DriverHooks::lend));
  }

  private static void prepare() {
    List<ClassLoader> callers = Drivers.isLoading() ? List.of() : callers();
    if (callers.stream().allMatch(loader -> Lineage.layerLoaderOf(loader) == null)) {
      return;
    }
    Drivers.loadHosts();
    ClassLoader direct = callers.get(0);
    Drivers.load(direct);
    ClassLoader client = clientOf(direct, callers);
    if (client != null) {
      Drivers.load(client);
    }
  }

  /** A pool in a parent layer may use the drivers of the layer that it works for. */
  private static Object lend(Call call) {
    Object driver = call.optional(0);
    ClassLoader asker = call.optional(1);
    if (driver == null || asker == null || Lineage.layerLoaderOf(asker) == null) {
      return Call.PROCEED;
    }
    Class<?> type = driver.getClass();
    ClassLoader client = clientOf(asker, callers());
    boolean lent =
        client != null
            && Lineage.includes(client, type.getClassLoader())
            && find(type, client) == type
            && find(type, asker) == null;
    return lent ? true : Call.PROCEED;
  }

  private static @Nullable Class<?> find(Class<?> namesake, ClassLoader loader) {
    try {
      return Class.forName(namesake.getName(), false, loader);
    } catch (ClassNotFoundException | LinkageError absent) {
      return null;
    }
  }

  /** Returns the caller that descends furthest from a layer's loader, along one line of descent. */
  private static @Nullable ClassLoader clientOf(ClassLoader library, List<ClassLoader> callers) {
    if (Lineage.layerLoaderOf(library) == null) {
      return null;
    }
    ClassLoader client = library;
    for (ClassLoader caller : callers) {
      if (Lineage.includes(caller, client)) {
        client = caller;
      }
    }
    return client == library ? null : client;
  }

  /**
   * Returns the loaders on the stack, innermost first, but for the JDK's and this hook's. Last
   * comes the context loader's layer, which is all that a pool's own thread knows of its client.
   */
  private static List<ClassLoader> callers() {
    List<ClassLoader> loaders =
        WALKER.walk(
            frames ->
                frames
                    .map(StackWalker.StackFrame::getDeclaringClass)
                    .dropWhile(type -> !type.getName().equals(Drivers.MANAGER))
                    .filter(type -> !type.getName().startsWith("jdk.internal.reflect."))
                    .map(Class::getClassLoader)
                    .filter(loader -> !Jdk.isCoreLoader(loader))
                    .collect(Collectors.toList()));
    ClassLoader context = Lineage.layerLoaderOf(Thread.currentThread().getContextClassLoader());
    if (context != null) {
      loaders.add(context);
    }
    return loaders;
  }
}
