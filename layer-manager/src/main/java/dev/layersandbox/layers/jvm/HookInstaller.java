package dev.layersandbox.layers.jvm;

import dev.layersandbox.layers.LayerException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.invoke.MethodHandles.Lookup;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Puts hooks into the JDK's classes, all of them or none.
 *
 * <p>The JDK cannot see this code, so the hooks call it through an array in a bridge class, which
 * is added to a package that {@code java.base} does not export. The transformer stays registered:
 * if another agent retransforms a class, the JVM starts again from its original bytes.
 */
public final class HookInstaller {
  private static final String BRIDGE_PACKAGE = "jdk.internal.vm.annotation";

  private final List<Hook> hooks = new ArrayList<>();
  private final Map<Class<?>, List<Integer>> hooksByClass = new LinkedHashMap<>();
  private final Set<String> applied = ConcurrentHashMap.newKeySet();
  private final Set<String> failures = ConcurrentHashMap.newKeySet();

  // Several copies of the library, or several tables, may share a JVM.
  private final String bridge =
      BRIDGE_PACKAGE.replace('.', '/') + "/LayerSandbox" + System.nanoTime();

  private HookInstaller() {}

  /**
   * Installs a table.
   *
   * @throws LayerException if any hook cannot be confirmed
   */
  public static void install(List<Hook> table) {
    Instrumentation instrumentation = AgentLink.instrumentation();
    HookInstaller installer = new HookInstaller();
    installer.findClasses(table);
    ClassFileTransformer transformer = installer.new Transformer();
    Class<?>[] classes = installer.hooksByClass.keySet().toArray(new Class<?>[0]);
    try {
      installer.defineBridge(instrumentation);
      instrumentation.addTransformer(transformer, true);
      instrumentation.retransformClasses(classes);
      installer.findUnapplied();
      if (!installer.failures.isEmpty()) {
        instrumentation.removeTransformer(transformer);
        instrumentation.retransformClasses(classes);
      }
    } catch (ReflectiveOperationException
        | UnmodifiableClassException
        | RuntimeException
        | LinkageError
        | InternalError e) {
      instrumentation.removeTransformer(transformer);
      installer.failures.add(e.toString());
    }
    if (!installer.failures.isEmpty()) {
      throw new LayerException(
          "the policy cannot be enforced on Java "
              + Runtime.version()
              + ", so nothing was started"
              + "\n  no hook  "
              + String.join("\n  no hook  ", installer.failures)
              + "\n  fix      use JDK 9, 11, 17, 21 or 25, or give every layer the policy \"all\"");
    }
  }

  private void findClasses(List<Hook> table) {
    for (Hook hook : table) {
      if (!hook.applies()) {
        continue;
      }
      for (String name : hook.classNames) {
        try {
          Class<?> type = Jdk.load(name);
          hooksByClass.putIfAbsent(type, new ArrayList<>());
          hooksByClass.get(type).add(hooks.size());
        } catch (ClassNotFoundException e) {
          failures.add(name);
        }
      }
      hooks.add(hook);
    }
  }

  private void defineBridge(Instrumentation instrumentation) throws ReflectiveOperationException {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(
        Opcodes.V9, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, bridge, null, "java/lang/Object", null);
    writer.visitField(
        Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC,
        HookWriter.TABLE,
        Type.getDescriptor(Function[].class),
        null,
        null);
    Lookup lookup = AgentLink.trustedLookup();
    Class<?> type =
        lookup.in(Class.forName(BRIDGE_PACKAGE + ".Stable")).defineClass(writer.toByteArray());

    Function<?, ?>[] table = new Function<?, ?>[hooks.size()];
    for (int i = 0; i < table.length; i++) {
      table[i] = new Dispatch(hooks.get(i));
    }
    lookup.findStaticVarHandle(type, HookWriter.TABLE, Function[].class).setVolatile(table);

    Set<Module> modules = new HashSet<>();
    for (Class<?> hooked : hooksByClass.keySet()) {
      modules.add(hooked.getModule());
    }
    instrumentation.redefineModule(
        Object.class.getModule(),
        Set.of(),
        Map.of(BRIDGE_PACKAGE, modules),
        Map.of(),
        Set.of(),
        Map.of());
    // Loaded now, because loading it from inside a hook could run into that hook again.
    Object unused = new Call(new Object[0], 0);
  }

  private void findUnapplied() {
    for (int index = 0; index < hooks.size(); index++) {
      Hook hook = hooks.get(index);
      for (String method : hook.methods) {
        if (!method.endsWith("?") && !applied.contains(index + method)) {
          failures.add(hook.classNames.get(0) + "." + method);
        }
      }
    }
  }

  private byte[] transform(Class<?> type, List<Integer> indexes, byte[] original) {
    ClassReader reader = new ClassReader(original);
    ClassWriter writer = new ClassWriter(reader, 0);
    List<String> found = new ArrayList<>();
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            MethodVisitor code = super.visitMethod(access, name, descriptor, signature, exceptions);
            if ((access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE | Opcodes.ACC_SYNTHETIC))
                != 0) {
              return code;
            }
            for (int index : indexes) {
              Hook hook = hooks.get(index);
              for (String pattern : hook.methods) {
                if (matches(pattern, name, descriptor)) {
                  code =
                      new HookWriter(
                          code,
                          hook,
                          bridge,
                          index,
                          type,
                          access,
                          name,
                          descriptor,
                          () -> found.add(index + pattern));
                }
              }
            }
            return code;
          }
        },
        0);
    byte[] bytes = writer.toByteArray();
    applied.addAll(found);
    return bytes;
  }

  private static boolean matches(String pattern, String name, String descriptor) {
    if (!pattern.startsWith(name)) {
      return false;
    }
    String parameters =
        pattern.substring(name.length(), pattern.length() - (pattern.endsWith("?") ? 1 : 0));
    if (parameters.isEmpty()) {
      return true;
    }
    List<String> names = new ArrayList<>();
    for (Type type : Type.getArgumentTypes(descriptor)) {
      names.add(type.getClassName().substring(type.getClassName().lastIndexOf('.') + 1));
    }
    String actual = "(" + String.join(",", names);
    return parameters.endsWith("*)")
        ? (actual + ",").startsWith(parameters.substring(0, parameters.length() - 2))
        : parameters.equals(actual + ")");
  }

  private final class Transformer implements ClassFileTransformer {
    @Override
    public byte @Nullable [] transform(
        @Nullable Module module,
        @Nullable ClassLoader loader,
        @Nullable String name,
        @Nullable Class<?> redefined,
        @Nullable ProtectionDomain domain,
        byte[] bytes) {
      List<Integer> indexes = redefined == null ? null : hooksByClass.get(redefined);
      if (redefined == null || indexes == null) {
        return null;
      }
      try {
        return HookInstaller.this.transform(redefined, indexes, bytes);
      } catch (RuntimeException | LinkageError e) {
        // The JVM would swallow an exception and drop the hooks. Bytes that it refuses keep them.
        failures.add(name + " (" + e + ")");
        return new byte[1];
      }
    }
  }

  /** The hooked code takes its own array back as the sign to go on. */
  private static final class Dispatch implements Function<@Nullable Object[], @Nullable Object> {
    private final Function<Call, @Nullable Object> action;
    private final int fieldCount;

    Dispatch(Hook hook) {
      action = hook.action;
      fieldCount = hook.fields.size();
    }

    @Override
    public @Nullable Object apply(@Nullable Object[] values) {
      Object answer = action.apply(new Call(values, fieldCount));
      return answer == Call.PROCEED ? values : answer;
    }
  }
}
