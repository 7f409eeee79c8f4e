package dev.layersandbox.build;

import static org.objectweb.asm.Opcodes.ACC_STATIC;

import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * For each {@code Preloader.load(X.class)}, generates a class whose initialiser initialises all of
 * the module that {@code X} refers to, directly or not.
 */
final class Preloads {
  static final String SUFFIX = "$$Preload";

  private static final String PRELOADER = "dev/layersandbox/layers/jvm/Preloader";
  private static final String ASM = "org/objectweb/asm/";

  private Preloads() {}

  /** Takes a module's classes and returns the new ones, both by name. */
  static Map<String, byte[]> generate(Map<String, byte[]> classes) {
    Set<String> roots = new TreeSet<>();
    classes.values().forEach(bytes -> findRoots(ClassFiles.read(bytes), roots));
    Map<String, byte[]> generated = new TreeMap<>();
    for (String root : roots) {
      Set<String> closure = new LinkedHashSet<>();
      collect(root, classes, closure);
      if (closure.isEmpty()) {
        throw new IllegalArgumentException(
            root + " cannot be preloaded: it uses ASM, or is in another module");
      }
      generated.put(root + SUFFIX, initialiser(root + SUFFIX, closure));
    }
    return generated;
  }

  private static void findRoots(ClassNode type, Set<String> roots) {
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction instanceof MethodInsnNode call
            && call.owner.equals(PRELOADER)
            && call.name.equals("load")) {
          if (!(call.getPrevious() instanceof LdcInsnNode ldc && ldc.cst instanceof Type root)) {
            throw new IllegalArgumentException(
                type.name + "." + method.name + " must give Preloader.load a class literal");
          }
          roots.add(root.getInternalName());
        }
      }
    }
  }

  /** Classes that use ASM write the hooks and never run in one, and a launch may not need them. */
  private static void collect(String name, Map<String, byte[]> classes, Set<String> closure) {
    byte[] bytes = classes.get(name);
    if (bytes == null || closure.contains(name)) {
      return;
    }
    Set<String> used = ClassFiles.classesUsedBy(bytes);
    if (used.stream().noneMatch(each -> each.startsWith(ASM))) {
      closure.add(name);
      used.forEach(each -> collect(each, classes, closure));
    }
  }

  /** Goes by name, since most of the classes are private to their packages. */
  private static byte[] initialiser(String name, Set<String> closure) {
    ClassWriter writer = ClassFiles.generate(name);
    GeneratorAdapter code =
        new GeneratorAdapter(ACC_STATIC, Method.getMethod("void <clinit>()"), null, null, writer);
    for (String each : closure) {
      code.push(each.replace('/', '.'));
      code.invokeStatic(Type.getType(Class.class), Method.getMethod("Class forName(String)"));
      code.pop();
    }
    code.returnValue();
    code.endMethod();
    return writer.toByteArray();
  }
}
