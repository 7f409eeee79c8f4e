package dev.layersandbox.build;

import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/** The method or constructor that a lambda calls, seen as a static method. */
record Target(Handle handle) {
  /** A receiver comes first. */
  Type[] parameters() {
    List<Type> types = new ArrayList<>(List.of(Type.getArgumentTypes(handle.getDesc())));
    if (handle.getTag() != H_INVOKESTATIC && !isConstructor()) {
      types.add(0, owner());
    }
    return types.toArray(Type[]::new);
  }

  Type result() {
    return isConstructor() ? owner() : Type.getReturnType(handle.getDesc());
  }

  /** Writes a call, with the code that pushes its arguments. */
  void call(GeneratorAdapter code, Runnable pushArguments) {
    if (isConstructor()) {
      code.newInstance(owner());
      code.dup();
    }
    pushArguments.run();
    int opcode =
        switch (handle.getTag()) {
          case H_INVOKESTATIC -> INVOKESTATIC;
          case H_INVOKEVIRTUAL -> INVOKEVIRTUAL;
          case H_INVOKEINTERFACE -> INVOKEINTERFACE;
          default -> INVOKESPECIAL;
        };
    code.visitMethodInsn(
        opcode, handle.getOwner(), handle.getName(), handle.getDesc(), handle.isInterface());
  }

  private Type owner() {
    return Type.getObjectType(handle.getOwner());
  }

  private boolean isConstructor() {
    return handle.getTag() == H_NEWINVOKESPECIAL;
  }
}
