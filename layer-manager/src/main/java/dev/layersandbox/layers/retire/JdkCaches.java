package dev.layersandbox.layers.retire;

import dev.layersandbox.layers.jvm.Jdk;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Vector;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.jar.JarFile;

/** Takes a layer out of the JDK's static tables. One that nobody has used stays uninitialised. */
final class JdkCaches {
  private static final VarHandle DEFINED =
      Internals.handle(
          ClassLoader.class, "classes", Jdk.RELEASE >= 15 ? ArrayList.class : Vector.class);

  private final Ledger layer;
  private final Attempts attempts;

  JdkCaches(Ledger layer, Attempts attempts) {
    this.layer = layer;
    this.attempts = attempts;
  }

  static List<Class<?>> definedBy(List<ClassLoader> loaders) {
    List<Class<?>> classes = new ArrayList<>();
    for (ClassLoader loader : loaders) {
      List<?> defined = (List<?>) DEFINED.get(loader);
      synchronized (defined) {
        defined.forEach(type -> classes.add((Class<?>) type));
      }
    }
    return classes;
  }

  void purge(List<Class<?>> classes) {
    ifUsed("java.sql.DriverManager", this::deregisterDrivers);
    ifUsed("java.net.URL", type -> purgeMap(Internals.get(type, "handlers")));
    ifUsed("java.net.URLConnection", type -> purgeMap(Internals.get(type, "handlers")));
    ifUsed("javax.crypto.JceSecurity", this::purgeVerifiedProviders);
    ifUsed("java.io.ObjectStreamClass$Caches", this::purgeSerialization);
    ifUsed("sun.net.www.protocol.jar.JarFileFactory", this::evictJars);

    ifUsed("java.beans.ThreadGroupContext", this::purgeBeanInfo);
    for (String cache :
        List.of("introspect.ClassInfo", "finder.MethodFinder", "finder.ConstructorFinder")) {
      ifUsed("com.sun.beans." + cache, type -> purgeBeanCache(type, classes));
    }
    ifUsed("sun.awt.AppContext", this::resetAppContexts);
    ifUsed("javax.imageio.ImageIO", type -> ImagePlugins.remove(layer, attempts));

    ifUsed("sun.rmi.transport.tcp.TCPEndpoint", this::purgeEndpoints);
    ifUsed("sun.rmi.server.UnicastServerRef", type -> purgeRmiMethods(type, "hashToMethod_Maps"));
    ifUsed(
        "java.rmi.server.RemoteObjectInvocationHandler",
        type -> purgeRmiMethods(type, "methodToHash_Maps"));
  }

  private void ifUsed(String className, Consumer<Class<?>> purge) {
    attempts.now("clear " + className, () -> Internals.inUse(className).ifPresent(purge));
  }

  private void deregisterDrivers(Class<?> manager) {
    List<?> registered = Internals.get(manager, "registeredDrivers");
    for (Object entry : registered) {
      Object action = Internals.optional(entry, "da");
      if (layer.defines(Internals.optional(entry, "driver")) || layer.defines(action)) {
        registered.removeIf(each -> each == entry);
        if (action != null) {
          attempts.add(
              "deregister a JDBC driver",
              () -> Internals.type("java.sql.DriverAction").getMethod("deregister").invoke(action));
        }
      }
    }
  }

  private void purgeMap(Map<?, ?> map) {
    purge(map, map, entry -> isLayers(entry.getKey()) || layer.defines(entry.getValue()));
  }

  private boolean isLayers(Object key) {
    boolean isWrapped = key instanceof Reference && key.getClass().getClassLoader() == null;
    return layer.defines(isWrapped ? ((Reference<?>) key).get() : key);
  }

  private static void purge(Object lock, Map<?, ?> map, Predicate<Map.Entry<?, ?>> isLayers) {
    synchronized (lock) {
      map.entrySet().removeIf(isLayers);
    }
  }

  /** Later JDKs hold the providers weakly. */
  private void purgeVerifiedProviders(Class<?> type) {
    Map<?, ?> results = Internals.get(type, "verificationResults");
    if (results instanceof IdentityHashMap) {
      purge(type, results, entry -> layer.defines(entry.getKey()));
    }
  }

  /** Later JDKs keep these with the class. */
  private void purgeSerialization(Class<?> caches) {
    for (String name : List.of("localDescs", "reflectors")) {
      Object cache = Internals.get(caches, name);
      if (cache instanceof Map) {
        purgeMap((Map<?, ?>) cache);
      }
    }
  }

  /**
   * A resource URL that was parsed again from its text opens the jar a second time, for good. One
   * that others may be reading is only dropped from the cache, and closes when they let go of it.
   */
  private void evictJars(Class<?> factory) {
    List<JarFile> evicted = new ArrayList<>();
    Object instance = Internals.get(factory, "instance");
    synchronized (instance) {
      for (JarFile jar : Internals.<Map<JarFile, ?>>get(factory, "urlCache").keySet()) {
        if (layer.artifacts.stream().anyMatch(path -> path.toString().equals(jar.getName()))) {
          evicted.add(jar);
        }
      }
      evicted.forEach(jar -> Internals.run(instance, "close", jar));
    }
    for (JarFile jar : evicted) {
      if (!layer.sharesArtifact(Paths.get(jar.getName()))) {
        attempts.now("close " + jar.getName(), jar::close);
      }
    }
  }

  private void purgeBeanInfo(Class<?> type) {
    for (Object bucket : Internals.<Object[]>get(Internals.get(type, "contexts"), "table")) {
      for (Object entry = bucket; entry != null; entry = Internals.optional(entry, "next")) {
        Object context = Internals.optional(entry, "value");
        Object cache = context == null ? null : Internals.optional(context, "beanInfoCache");
        if (context != null && cache != null) {
          purge(context, (Map<?, ?>) cache, each -> layer.defines(each.getKey()));
        }
      }
    }
  }

  /** These caches cannot be listed, and only the first is keyed by class. */
  private static void purgeBeanCache(Class<?> type, List<Class<?>> classes) {
    Object cache = Internals.get(type, "CACHE");
    if (type.getSimpleName().equals("ClassInfo")) {
      classes.forEach(each -> Internals.run(cache, "remove", each));
    } else {
      Internals.run(cache, "clear");
    }
  }

  private void resetAppContexts(Class<?> type) {
    for (Object context : Internals.<Set<?>>call(type, "getAppContexts")) {
      if (layer.defines(Internals.optional(context, "contextClassLoader"))) {
        Internals.set(context, "contextClassLoader", JdkCaches.class.getClassLoader());
      }
      for (Object value : valuesOf(context)) {
        if (Internals.isA(value, "java.awt.EventQueue")
            && layer.defines(Internals.optional(value, "classLoader"))) {
          Internals.set(value, "classLoader", JdkCaches.class.getClassLoader());
        }
      }
    }
  }

  private static List<Object> valuesOf(Object appContext) {
    Map<?, ?> table = Internals.get(appContext, "table");
    synchronized (table) {
      return new ArrayList<>(table.values());
    }
  }

  private void purgeEndpoints(Class<?> type) {
    Map<?, ?> endpoints = Internals.get(type, "localEndpoints");
    purge(
        endpoints,
        endpoints,
        entry ->
            layer.defines(Internals.optional(entry.getKey(), "csf"))
                || layer.defines(Internals.optional(entry.getKey(), "ssf")));
  }

  private void purgeRmiMethods(Class<?> type, String field) {
    purgeMap(Internals.get(Internals.get(type, field), "internalMap"));
  }
}
