package dev.layersandbox.layers.jvm;

import static java.lang.invoke.MethodType.methodType;

import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Puts patched class files in place of the JDK's. A class that is not loaded yet is simply defined
 * first, which costs a fraction of changing it. No transformer stays behind to slow down every
 * later class, and an agent that retransforms a class starts from the patched bytes.
 */
final class Redefinition {
  private final MethodHandle rawAnnotations;
  private final MethodHandle loadingLock;

  private Redefinition() throws ReflectiveOperationException {
    Lookup lookup = AgentLink.trustedLookup();
    rawAnnotations = lookup.findVirtual(Class.class, "getRawAnnotations", methodType(byte[].class));
    loadingLock =
        lookup.findVirtual(
            ClassLoader.class, "getClassLoadingLock", methodType(Object.class, String.class));
  }

  /** Their bridge must be in place. */
  static void apply(Patches patches) throws Throwable {
    Redefinition redefinition = new Redefinition();
    Instrumentation instrumentation = AgentLink.instrumentation();
    Set<String> loaded = new HashSet<>(2048);
    for (Class<?> type : instrumentation.getInitiatedClasses(null)) {
      loaded.add(type.getName());
    }
    List<ClassDefinition> changes = new ArrayList<>();
    for (Map.Entry<String, Patches.Patch> patch : patches.classes.entrySet()) {
      String name = patch.getKey();
      if (loaded.contains(name) || !redefinition.defineFirst(name, patch.getValue())) {
        changes.add(new ClassDefinition(Jdk.load(name), patch.getValue().bytes));
      }
    }
    instrumentation.redefineClasses(changes.toArray(new ClassDefinition[0]));
  }

  /** Returns false if the JDK's own version came first. */
  private boolean defineFirst(String name, Patches.Patch patch) throws Throwable {
    Module module = Objects.requireNonNull(Jdk.ownerOf(Classes.packageOf(name)));
    ClassLoader loader = module.getClassLoader();
    try {
      if (loader == null) {
        // The bootstrap loader answers a second definition with the first.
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
