package dev.layersandbox.layers.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Lists what a class refers to: quickly with some excess, or exactly and with the callers. */
final class References {
  private static final int CLASS = 7;
  private static final int FIELD = 9;
  private static final int INTERFACE_METHOD = 11;
  private static final int METHOD_HANDLE = 15;

  /** The instruction that each kind of method handle stands for, from kind 1. */
  private static final int[] OF_HANDLE = {
    Opcodes.GETFIELD,
    Opcodes.GETSTATIC,
    Opcodes.PUTFIELD,
    Opcodes.PUTSTATIC,
    Opcodes.INVOKEVIRTUAL,
    Opcodes.INVOKESTATIC,
    Opcodes.INVOKESPECIAL,
    Opcodes.INVOKESPECIAL,
    Opcodes.INVOKEINTERFACE
  };

  private References() {}

  /** Returns all that {@link #exactly} would, and perhaps more, from the constant pool. */
  static List<Reference> atMost(ClassFile file) {
    ClassReader reader = file.reader();
    char[] buffer = new char[reader.getMaxStringLength()];
    int[] uses = possibleUses(reader, file);
    List<Reference> all = supertypes(file);
    for (int item = 1; item < uses.length; item++) {
      int at = reader.getItem(item);
      int tag = at == 0 ? 0 : file.bytes[at - 1];
      if (tag == CLASS) {
        boolean made = (uses[item] & bit(Opcodes.NEW)) != 0;
        all.add(
            Reference.toClass(made ? Opcodes.NEW : Reference.NAMES, reader.readUTF8(at, buffer)));
      } else if (tag >= FIELD && tag <= INTERFACE_METHOD) {
        int member = reader.getItem(reader.readUnsignedShort(at + 2));
        int first = tag == FIELD ? Opcodes.GETSTATIC : Opcodes.INVOKEVIRTUAL;
        for (int opcode = first; opcode < first + 4; opcode++) {
          if ((uses[item] & bit(opcode)) != 0) {
            all.add(
                Reference.toMember(
                    opcode,
                    reader.readClass(at, buffer),
                    reader.readUTF8(member, buffer),
                    reader.readUTF8(member + 2, buffer),
                    tag == INTERFACE_METHOD));
          }
        }
      }
    }
    return all;
  }

  /**
   * The pool does not say whether a use is static. Any three bytes of code that look like an
   * instruction with an index are taken for one, which is far cheaper than decoding and misses
   * none.
   */
  private static int[] possibleUses(ClassReader reader, ClassFile file) {
    byte[] bytes = file.bytes;
    int[] uses = new int[reader.getItemCount()];
    for (int code : file.codeOffsets) {
      for (int at = code + 4, end = at + reader.readInt(code); at < end - 2; at++) {
        int opcode = bytes[at] & 0xFF;
        if (opcode >= Opcodes.GETSTATIC && opcode <= Opcodes.NEW) {
          int item = reader.readUnsignedShort(at + 1);
          if (item < uses.length) {
            uses[item] |= bit(opcode);
          }
        }
      }
    }
    for (int item = 1; item < uses.length; item++) {
      int at = reader.getItem(item);
      if (at != 0 && bytes[at - 1] == METHOD_HANDLE) {
        uses[reader.readUnsignedShort(at + 1)] |= bit(OF_HANDLE[bytes[at] - 1]);
      }
    }
    return uses;
  }

  private static int bit(int opcode) {
    return 1 << (opcode - Opcodes.GETSTATIC);
  }

  private static List<Reference> supertypes(ClassFile file) {
    List<Reference> all = new ArrayList<>();
    if (file.superName != null) {
      all.add(Reference.toClass(Reference.EXTENDS, file.superName));
    }
    file.interfaces.forEach(name -> all.add(Reference.toClass(Reference.IMPLEMENTS, name)));
    return all;
  }

  /** Hands over each reference with its place, spelled as a stack trace would. */
  static void exactly(ClassFile file, BiConsumer<Reference, String> uses) {
    String className = file.name.replace('/', '.');
    supertypes(file).forEach(reference -> uses.accept(reference, className));
    file.reader()
        .accept(
            new ClassVisitor(Opcodes.ASM9) {
              private String source = "Unknown Source";

              @Override
              public void visitSource(@Nullable String name, @Nullable String debug) {
                source = name == null ? source : name;
              }

              @Override
              public MethodVisitor visitMethod(
                  int access, String name, String descriptor, String signature, String[] thrown) {
                return new Instructions(className + "." + name + "(" + source, uses);
              }
            },
            ClassReader.SKIP_FRAMES);
  }

  private static final class Instructions extends MethodVisitor {
    private final String method;
    private final BiConsumer<Reference, String> uses;
    private String place;

    Instructions(String method, BiConsumer<Reference, String> uses) {
      super(Opcodes.ASM9);
      this.method = method;
      this.uses = uses;
      place = method + ")";
    }

    @Override
    public void visitLineNumber(int line, Label start) {
      place = method + ":" + line + ")";
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
      uses.accept(Reference.toClass(opcode, type), place);
    }

    @Override
    public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
      visitTypeInsn(Reference.NAMES, descriptor);
    }

    @Override
    public void visitTryCatchBlock(Label start, Label end, Label handler, @Nullable String type) {
      if (type != null) {
        visitTypeInsn(Reference.NAMES, type);
      }
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      visitMethodInsn(opcode, owner, name, descriptor, false);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean ofInterface) {
      uses.accept(Reference.toMember(opcode, owner, name, descriptor, ofInterface), place);
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... arguments) {
      visitLdcInsn(bootstrap);
      Stream.of(arguments).forEach(this::visitLdcInsn);
    }

    @Override
    public void visitLdcInsn(Object constant) {
      if (constant instanceof Type && ((Type) constant).getSort() != Type.METHOD) {
        visitTypeInsn(Reference.NAMES, ((Type) constant).getInternalName());
      } else if (constant instanceof Handle) {
        Handle handle = (Handle) constant;
        visitMethodInsn(
            OF_HANDLE[handle.getTag() - 1],
            handle.getOwner(),
            handle.getName(),
            handle.getDesc(),
            handle.isInterface());
      }
    }
  }
}
