package dev.layersandbox.layers.runtime;

import dev.layersandbox.layers.Rights;
import dev.layersandbox.layers.jvm.Jdk;
import dev.layersandbox.layers.loader.Lineage;
import dev.layersandbox.layers.policy.GovernedLoader;
import dev.layersandbox.layers.spec.Problem;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Loads the JDBC drivers that a loader declares, which makes them register. It takes no lock: two
 * threads may both do it, and a class's initialiser still runs once. Refers to {@code java.sql} by
 * name, since the JVM may be without it.
 */
final class Drivers {
  static final String MANAGER = "java.sql.DriverManager";

  /** By unnamed module, as a guest's loader could override {@code hashCode}. */
  private static final Set<Module> LOADED =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  /** A driver may call {@code DriverManager} while it is being loaded. */
  private static final ThreadLocal<Boolean> LOADING = new ThreadLocal<>();

  private static volatile WeakReference<ClassLoader> hostLoader = new WeakReference<>(null);
  private static volatile boolean hostLoaded;

  private Drivers() {}

  /** Notes the context loader of a host thread that deploys. */
  static void noteHost() {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    if (hostLoader.get() == null && Lineage.layerLoaderOf(context) == null) {
      hostLoader = new WeakReference<>(context);
    }
  }

  static boolean isLoading() {
    return LOADING.get() != null;
  }

  /** Spends {@code DriverManager}'s one search on the host, before a layer can. */
  static void loadHosts() {
    if (hostLoaded) {
      return;
    }
    ClassLoader noted = hostLoader.get();
    loading(
        noted != null ? noted : Drivers.class.getClassLoader(),
        () -> Rights.own(() -> Jdk.load(MANAGER).getMethod("getDrivers").invoke(null)));
    hostLoaded = true;
  }

  /** Loads the drivers that a layer's code can see. Does nothing for the host's loaders. */
  static void load(ClassLoader start) {
    if (Jdk.module("java.sql") == null || Lineage.layerLoaderOf(start) == null) {
      return;
    }
    List<ClassLoader> parentsFirst = Lineage.of(start);
    Collections.reverse(parentsFirst);
    for (ClassLoader loader : parentsFirst) {
      if (LOADED.contains(loader.getUnnamedModule())) {
        continue;
      }
      if (Lineage.layerLoaderOf(loader) != loader) {
        // A loader that a guest made may read anything, so the callers' limits stay.
        loading(loader, () -> instantiate(loader));
      } else if (!((GovernedLoader) loader).isRetired()) {
        // One caller's limits must not break a driver for the others.
        loading(loader, () -> Rights.own(() -> instantiate(loader)));
      }
      LOADED.add(loader.getUnnamedModule());
    }
  }

  /** Unlike {@code DriverManager}, goes on after a broken driver, and says what was wrong. */
  private static @Nullable Object instantiate(ClassLoader loader) throws ClassNotFoundException {
    Class<?> driver = Jdk.load("java.sql.Driver");
    Drivers.class.getModule().addUses(driver);
    Iterator<? extends ServiceLoader.Provider<?>> providers =
        ServiceLoader.load(driver, loader).stream().iterator();
    Set<String> failures = new LinkedHashSet<>();
    for (boolean more = true; more; ) {
      try {
        more = providers.hasNext();
        ServiceLoader.Provider<?> provider = more ? providers.next() : null;
        if (provider != null && provider.type().getClassLoader() == loader) {
          loadHosts();
          provider.get();
        }
      } catch (ServiceConfigurationError | LinkageError | SecurityException e) {
        // The same failure twice means that the iterator cannot get past it.
        more = failures.add(e.getMessage() + (e.getCause() == null ? "" : ": " + e.getCause()));
      }
    }
    for (String failure : failures) {
      Problem problem =
          new Problem("", "a JDBC driver that " + loader.getName() + " declares cannot be loaded")
              .with("cause", failure);
      Events.logger().log(System.Logger.Level.WARNING, problem.toString());
    }
    return null;
  }

  private static void loading(ClassLoader context, Callable<?> work) {
    ClassLoader before = ContextLoader.swap(context);
    boolean outermost = !isLoading();
    LOADING.set(true);
    try {
      work.call();
    } catch (Exception e) {
      throw new IllegalStateException("JDBC drivers cannot be loaded", e);
    } finally {
      if (outermost) {
        LOADING.remove();
      }
      ContextLoader.swap(before);
    }
  }
}
