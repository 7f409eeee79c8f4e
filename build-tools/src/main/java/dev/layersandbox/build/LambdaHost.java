package dev.layersandbox.build;

import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.V9;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Makes a class get its lambdas and method references from generated classes. */
final class LambdaHost {
  private final ClassNode host;
  private final Map<String, LambdaClass> generated = new TreeMap<>();
  private final Map<Target, Target> bridges = new HashMap<>();

  private LambdaHost(ClassNode host) {
    this.host = host;
  }

  /** Returns the changed class and its generated ones by name, or nothing if there is no change. */
  static Map<String, byte[]> rewrite(byte[] bytes) {
    ClassNode host = ClassFiles.read(bytes);
    // An interface's methods cannot be package-private.
    return (host.access & ACC_INTERFACE) != 0 ? Map.of() : new LambdaHost(host).rewrite();
  }

  private Map<String, byte[]> rewrite() {
    for (MethodNode method : List.copyOf(host.methods)) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (instruction instanceof InvokeDynamicInsnNode site
            && site.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
            && site.bsm.getName().equals("metafactory")) {
          Target target = reachable(new Target((Handle) site.bsmArgs[1]));
          method.instructions.set(
              site,
              classFor(site).add(Type.getArgumentTypes(site.desc), (Type) site.bsmArgs[2], target));
        }
      }
    }
    if (generated.isEmpty()) {
      return Map.of();
    }
    if (host.version != V9) {
      // From Java 11 on, a target may be private to another class of the nest.
      throw new IllegalArgumentException(host.name + " must be compiled with --release 9");
    }
    Map<String, byte[]> classes = new TreeMap<>(Map.of(host.name, ClassFiles.write(host)));
    generated.forEach((name, type) -> classes.put(name, type.toByteArray()));
    return classes;
  }

  private LambdaClass classFor(InvokeDynamicInsnNode site) {
    Type implemented = Type.getReturnType(site.desc);
    Method method = new Method(site.name, ((Type) site.bsmArgs[0]).getDescriptor());
    String name =
        host.name + LambdaClass.INFIX + implemented.getInternalName().replaceFirst(".*[/$]", "");
    // Two interfaces may have the same simple name.
    for (; ; name += "$") {
      LambdaClass type =
          generated.computeIfAbsent(name, free -> new LambdaClass(free, implemented, method));
      if (type.isFor(implemented, method)) {
        return type;
      }
    }
  }

  /** Returns a target that does the same, and that another class of the package may call. */
  private Target reachable(Target target) {
    Handle handle = target.handle();
    for (MethodNode method : host.methods) {
      if (handle.getOwner().equals(host.name)
          && handle.getName().equals(method.name)
          && handle.getDesc().equals(method.desc)
          && (method.access & ACC_PRIVATE) != 0) {
        if ((method.access & ACC_STATIC) == 0) {
          // It stays private, or a subclass's method of the same name would override it.
          return bridges.computeIfAbsent(target, this::addBridge);
        }
        method.access &= ~ACC_PRIVATE;
      }
    }
    return target;
  }

  private Target addBridge(Target target) {
    Method bridge = new Method("bridge$" + bridges.size(), target.result(), target.parameters());
    GeneratorAdapter code =
        new GeneratorAdapter(ACC_STATIC | ACC_SYNTHETIC, bridge, null, null, host);
    target.call(code, code::loadArgs);
    code.returnValue();
    code.endMethod();
    return new Target(
        new Handle(H_INVOKESTATIC, host.name, bridge.getName(), bridge.getDescriptor(), false));
  }
}
