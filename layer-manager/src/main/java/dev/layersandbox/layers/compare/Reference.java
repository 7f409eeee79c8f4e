package dev.layersandbox.layers.compare;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** One use of a class, field or method. Immutable. */
final class Reference {
  /** Uses that are no instruction. */
  static final int EXTENDS = -1;

  static final int IMPLEMENTS = -2;

  /** Stands for every use that only resolves a class. */
  static final int NAMES = Opcodes.CHECKCAST;

  final int opcode;

  /** An internal name. For an array, that of its elements; {@code Object} stands for primitives. */
  final String owner;

  /** Empty for a class. */
  final String name;

  final String descriptor;
  final boolean ofInterface;

  private Reference(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
    this.opcode = opcode;
    this.owner = owner;
    this.name = name;
    this.descriptor = descriptor;
    this.ofInterface = ofInterface;
  }

  static Reference toClass(int opcode, String name) {
    if (!name.startsWith("[")) {
      return new Reference(opcode, name, "", "", false);
    }
    Type element = Type.getType(name).getElementType();
    return toClass(
        NAMES, element.getSort() == Type.OBJECT ? element.getInternalName() : "java/lang/Object");
  }

  /** An array's methods are those of {@code Object}, so only its class can be at fault. */
  static Reference toMember(
      int opcode, String owner, String name, String descriptor, boolean ofInterface) {
    return owner.startsWith("[")
        ? toClass(NAMES, owner)
        : new Reference(opcode, owner, name, descriptor, ofInterface);
  }

  boolean isMember() {
    return !name.isEmpty();
  }

  boolean isField() {
    return opcode >= Opcodes.GETSTATIC && opcode <= Opcodes.PUTFIELD;
  }

  boolean isStatic() {
    return opcode == Opcodes.GETSTATIC
        || opcode == Opcodes.PUTSTATIC
        || opcode == Opcodes.INVOKESTATIC;
  }

  String ownerName() {
    return owner.replace('/', '.');
  }

  /** Spells a member as the JVM's errors do. */
  @Override
  public String toString() {
    if (!isMember()) {
      return ownerName();
    }
    if (isField()) {
      return Type.getType(descriptor).getClassName() + " " + ownerName() + "." + name;
    }
    return Type.getReturnType(descriptor).getClassName()
        + " "
        + ownerName()
        + "."
        + name
        + Stream.of(Type.getArgumentTypes(descriptor))
            .map(Type::getClassName)
            .collect(Collectors.joining(", ", "(", ")"));
  }
}
