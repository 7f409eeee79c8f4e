package dev.layersandbox.layers.jvm;

import static java.lang.invoke.MethodType.methodType;

import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Puts patched class files in place of the JDK's. A class that is not loaded yet is simply defined
 * first, which costs a fraction of changing it. No transformer stays behind to slow down every
 * later class, and an agent that attaches later starts from the patched bytes.
 */
final class Redefinition {
  /** The threads of a JVM that does nothing but launch. */
  private static final List<String> IDLE_THREADS =
      List.of(
          "Reference Handler",
          "Finalizer",
          "Signal Dispatcher",
          "Notification Thread",
          "Common-Cleaner");

  final Bridge bridge;

  private final Map<String, Patches.Patch> left;
  private final Instrumentation instrumentation = AgentLink.instrumentation();
  private final MethodHandle rawAnnotations;
  private final MethodHandle loadingLock;

  Redefinition(Patches patches) throws Throwable {

    left = new LinkedHashMap<>(patches.classes);
    bridge = new Bridge(patches.bridgeName, patches.bridgeClass, patches.hookCount, left.keySet());
    Lookup lookup = AgentLink.trustedLookup();
    rawAnnotations = lookup.findVirtual(Class.class, "getRawAnnotations", methodType(byte[].class));
    loadingLock =
        lookup.findVirtual(
            ClassLoader.class, "getClassLoadingLock", methodType(Object.class, String.class));
  }

  /**
   * Defines the classes that are not loaded yet, unless another thread is at work: one that loaded
   * the same class just then would get a {@link LinkageError}.
   */
  void defineUnloaded() throws Throwable {
    if (left.isEmpty() || !isOnlyThread()) {
      return;
    }
    Set<String> loaded = loadedByBootstrap();
    for (Iterator<Map.Entry<String, Patches.Patch>> all = left.entrySet().iterator();
        all.hasNext(); ) {
      Map.Entry<String, Patches.Patch> patch = all.next();
      if (!loaded.contains(patch.getKey()) && defineFirst(patch.getKey(), patch.getValue())) {
        all.remove();
      }
    }
  }

  /** Changes the remaining classes. Other threads may be at work. */
  void redefine() throws ClassNotFoundException, UnmodifiableClassException {
    List<ClassDefinition> changes = new ArrayList<>();
    for (Map.Entry<String, Patches.Patch> patch : left.entrySet()) {
      changes.add(new ClassDefinition(Jdk.load(patch.getKey()), patch.getValue().bytes));
    }
    instrumentation.redefineClasses(changes.toArray(new ClassDefinition[0]));
    left.clear();
  }

  private Set<String> loadedByBootstrap() {
    Set<String> loaded = new HashSet<>();
    for (Class<?> type : instrumentation.getInitiatedClasses(null)) {
      if (left.containsKey(type.getName())) {
        loaded.add(type.getName());
      }
    }
    return loaded;
  }

  private static boolean isOnlyThread() {
    Thread[] threads = new Thread[IDLE_THREADS.size() + 2];
    int count = Background.systemGroup().enumerate(threads);
    for (int i = 0; i < count; i++) {
      if (threads[i] != Thread.currentThread() && !IDLE_THREADS.contains(threads[i].getName())) {
        return false;
      }
    }
    return true;
  }

  /** Returns false if the JDK's own version came first. */
  private boolean defineFirst(String name, Patches.Patch patch) throws Throwable {
    Module module = Objects.requireNonNull(Jdk.ownerOf(Classes.packageOf(name)));
    ClassLoader loader = module.getClassLoader();
    try {
      if (loader == null) {
        // It may have come as a supertype, and the JVM then answers with that one.
        return hasMark(JvmAccess.define(null, name, patch.bytes, null), patch.mark);
      }
      CodeSource source = new CodeSource(new URL("jrt:/" + module.getName()), (CodeSigner[]) null);
      synchronized ((Object) loadingLock.invokeExact(loader, name)) {
        return hasMark(
            JvmAccess.define(
                loader, name, patch.bytes, new ProtectionDomain(source, null, loader, null)),
            patch.mark);
      }
    } catch (LinkageError duplicate) {
      return false;
    }
  }

  private boolean hasMark(Class<?> type, int mark) throws Throwable {
    byte[] annotations = (byte[]) rawAnnotations.invokeExact(type);
    int end = annotations == null ? 0 : annotations.length;
    return annotations != null
        && end >= 6
        && annotations[end - 4] == (byte) (mark >> 8)
        && annotations[end - 3] == (byte) mark
        && annotations[end - 2] == 0
        && annotations[end - 1] == 0;
  }
}
