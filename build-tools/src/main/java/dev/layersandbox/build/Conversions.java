package dev.layersandbox.build;

import static org.objectweb.asm.Opcodes.ACONST_NULL;

import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/** Adapts a value on the stack by the rules of {@link java.lang.invoke.LambdaMetafactory}. */
final class Conversions {
  private Conversions() {}

  static boolean isPrimitive(Type type) {
    return type.getSort() < Type.ARRAY;
  }

  static void convert(GeneratorAdapter code, Type from, Type to) {
    // A result that nobody wants may stay on the stack when the method returns.
    if (from.equals(to) || to.equals(Type.VOID_TYPE)) {
      return;
    }
    if (isPrimitive(from) && isPrimitive(to)) {
      code.cast(from, to);
    } else if (isPrimitive(from)) {
      code.valueOf(from);
    } else if (from.equals(Type.getType(Character.class)) && isPrimitive(to)) {
      code.unbox(Type.CHAR_TYPE);
      code.cast(Type.CHAR_TYPE, to);
    } else if (isPrimitive(to)) {
      code.unbox(to);
    } else {
      // Even to a supertype, or the verifier would load both types to compare them. They may be
      // missing, if only a lambda that is never made uses them.
      code.checkCast(to);
    }
  }

  static void pushDefault(GeneratorAdapter code, Type type) {
    switch (type.getSort()) {
      case Type.OBJECT, Type.ARRAY -> code.visitInsn(ACONST_NULL);
      case Type.LONG -> code.push(0L);
      case Type.FLOAT -> code.push(0F);
      case Type.DOUBLE -> code.push(0D);
      default -> code.push(0);
    }
  }
}
