package dev.layersandbox.build;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.V9;

import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;

/** Reads and writes class files. */
final class ClassFiles {
  static final Type OBJECT = Type.getType(Object.class);

  private static final int CONSTANT_CLASS = 7;

  private ClassFiles() {}

  static ClassNode read(byte[] bytes) {
    ClassNode type = new ClassNode();
    new ClassReader(bytes).accept(type, 0);
    return type;
  }

  /** Keeps the stack map frames that the class has, and only the constants that it still uses. */
  static byte[] write(ClassNode type) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    return writer.toByteArray();
  }

  /** Starts a package-private synthetic class. */
  static ClassWriter generate(String name, String... interfaces) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    writer.visit(
        V9,
        ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC,
        name,
        null,
        OBJECT.getInternalName(),
        interfaces);
    return writer;
  }

  /** Returns the classes that a class names, except as mere entries of {@code InnerClasses}. */
  static Set<String> classesUsedBy(byte[] bytes) {
    ClassNode type = read(bytes);
    type.innerClasses.clear();
    ClassReader reader = new ClassReader(write(type));
    char[] buffer = new char[reader.getMaxStringLength()];
    Set<String> names = new TreeSet<>();
    for (int item = 1; item < reader.getItemCount(); item++) {
      int offset = reader.getItem(item);
      // The slot after a long or a double has no offset.
      if (offset > 0 && reader.readByte(offset - 1) == CONSTANT_CLASS) {
        Type used = Type.getObjectType(reader.readUTF8(offset, buffer));
        names.add((used.getSort() == Type.ARRAY ? used.getElementType() : used).getInternalName());
      }
    }
    return names;
  }
}
