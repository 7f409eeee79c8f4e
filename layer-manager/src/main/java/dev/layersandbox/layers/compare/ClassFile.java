package dev.layersandbox.layers.compare;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** What linking needs of a class file. No method's code is parsed for it. Immutable. */
final class ClassFile {
  private static final int MAGIC = 0xCAFEBABE;
  private static final int MAJOR_VERSION = 6;

  final String name;
  final int access;
  final @Nullable String superName;
  final List<String> interfaces;
  final String nestHost;
  final byte[] bytes;

  /** Where each method's {@code code_length} is, which its instructions follow. */
  final List<Integer> codeOffsets = new ArrayList<>();

  private final Map<String, Member> membersByName = new HashMap<>();

  ClassFile(byte[] bytes) {
    if (ByteBuffer.wrap(bytes).getInt() != MAGIC) {
      throw new IllegalArgumentException("not a class file");
    }
    this.bytes = bytes;
    ClassReader reader = reader();
    name = reader.getClassName();
    access = reader.getAccess();
    superName = reader.getSuperName();
    interfaces = List.of(reader.getInterfaces());
    char[] buffer = new char[reader.getMaxStringLength()];
    int fields = reader.header + 8 + 2 * interfaces.size();
    int at = readMembers(reader, readMembers(reader, fields, buffer), buffer);
    String host = name;
    int attributes = reader.readUnsignedShort(at);
    for (at += 2; attributes > 0; attributes--, at += 6 + reader.readInt(at + 2)) {
      if ("NestHost".equals(reader.readUTF8(at, buffer))) {
        host = reader.readClass(at + 6, buffer);
      }
    }
    nestHost = host;
  }

  /** ASM refuses versions newer than itself, as a later JDK's own classes will be. */
  ClassReader reader() {
    if (ByteBuffer.wrap(bytes).getShort(MAJOR_VERSION) <= Opcodes.V25) {
      return new ClassReader(bytes);
    }
    return new ClassReader(
        ByteBuffer.wrap(bytes.clone()).putShort(MAJOR_VERSION, (short) Opcodes.V25).array());
  }

  /** Returns the offset after the table. */
  private int readMembers(ClassReader reader, int table, char[] buffer) {
    int at = table + 2;
    for (int count = reader.readUnsignedShort(table); count > 0; count--) {
      String memberName = reader.readUTF8(at + 2, buffer);
      membersByName.put(
          memberName,
          new Member(
              reader.readUTF8(at + 4, buffer),
              reader.readUnsignedShort(at),
              membersByName.get(memberName)));
      int attributes = reader.readUnsignedShort(at + 6);
      for (at += 8; attributes > 0; attributes--) {
        if ("Code".equals(reader.readUTF8(at, buffer))) {
          codeOffsets.add(at + 10);
        }
        at += 6 + reader.readInt(at + 2);
      }
    }
    return at;
  }

  /** Returns the flags of a member that this class itself declares. */
  @Nullable Integer member(String memberName, String descriptor) {
    for (Member each = membersByName.get(memberName); each != null; each = each.namesake) {
      if (each.descriptor.equals(descriptor)) {
        return each.flags;
      }
    }
    return null;
  }

  @Nullable Integer member(Reference reference) {
    return member(reference.name, reference.descriptor);
  }

  boolean is(int flags) {
    return (access & flags) != 0;
  }

  List<String> supertypes() {
    List<String> all = new ArrayList<>(interfaces);
    if (superName != null) {
      all.add(superName);
    }
    return all;
  }

  private static final class Member {
    final String descriptor;
    final int flags;
    final @Nullable Member namesake;

    Member(String descriptor, int flags, @Nullable Member namesake) {
      this.descriptor = descriptor;
      this.flags = flags;
      this.namesake = namesake;
    }
  }
}
