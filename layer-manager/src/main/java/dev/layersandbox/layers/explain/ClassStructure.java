package dev.layersandbox.layers.explain;

import dev.layersandbox.layers.jvm.Jdk;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** What a class file declares. Reading it defines nothing. */
final class ClassStructure extends ClassVisitor {
  private static final int MAJOR_VERSION = 6;
  private static final int VERSION_BEFORE_FIRST_RELEASE = 44;
  private static final List<String> TAGS =
      List.of(
          (",Utf8,,Integer,Float,Long,Double,Class,String,Fieldref,Methodref,InterfaceMethodref,"
                  + "NameAndType,,,MethodHandle,MethodType,Dynamic,InvokeDynamic,Module,Package")
              .split(",", -1));

  /** The superclass, if there is one, and then the interfaces. */
  final List<String> supertypes = new ArrayList<>();

  /** Each field and method in Java's syntax, with its name. */
  final Map<String, String> members = new LinkedHashMap<>();

  /** The fields that it refers to, as {@code owner.name}. */
  final Set<String> usedFields = new LinkedHashSet<>();

  private final List<String> constants = new ArrayList<>();
  private final Set<String> methods = new HashSet<>();
  private final ClassReader reader;
  private final int version;
  private int access;

  private ClassStructure(byte[] bytes) {
    super(Opcodes.ASM9);
    ByteBuffer copy = ByteBuffer.wrap(bytes.clone());
    if (copy.getInt(0) != 0xCAFEBABE) {
      throw new IllegalArgumentException("wrong magic number");
    }
    version = Short.toUnsignedInt(copy.getShort(MAJOR_VERSION));
    // ASM refuses versions that it does not know, though this part of the format is the same.
    reader = new ClassReader(copy.putShort(MAJOR_VERSION, (short) Opcodes.V9).array());
    access = reader.getAccess();
  }

  static ClassStructure read(byte[] bytes) throws IOException {
    try {
      ClassStructure structure = new ClassStructure(bytes);
      structure.readAll();
      return structure;
    } catch (RuntimeException | StackOverflowError malformed) {
      throw new IOException("it is not a valid class file", malformed);
    }
  }

  private void readAll() {
    if (reader.getSuperName() != null) {
      supertypes.add(dotted(reader.getSuperName()));
    }
    Stream.of(reader.getInterfaces()).map(ClassStructure::dotted).forEach(supertypes::add);
    reader.accept(this, ClassReader.SKIP_CODE);
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int i = 1; i < reader.getItemCount(); i++) {
      // The slot after a long or a double is empty.
      if (reader.getItem(i) != 0) {
        constants.add("#" + i + " " + tag(i) + " " + constant(i, buffer));
      }
    }
  }

  private String tag(int index) {
    return TAGS.get(reader.readByte(reader.getItem(index) - 1));
  }

  private String constant(int index, char[] buffer) {
    int at = reader.getItem(index);
    switch (tag(index)) {
      case "Utf8":
        return utf8(at);
      case "Class":
      case "String":
      case "MethodType":
      case "Module":
      case "Package":
        return reader.readUTF8(at, buffer);
      case "NameAndType":
        return reader.readUTF8(at, buffer) + ":" + reader.readUTF8(at + 2, buffer);
      case "Fieldref":
      case "Methodref":
      case "InterfaceMethodref":
        String owner = reader.readClass(at, buffer);
        int member = reader.readUnsignedShort(at + 2);
        if (tag(index).equals("Fieldref")) {
          usedFields.add(dotted(owner) + "." + reader.readUTF8(reader.getItem(member), buffer));
        }
        return owner + "." + constant(member, buffer);
      case "Dynamic":
      case "InvokeDynamic":
        return constant(reader.readUnsignedShort(at + 2), buffer);
      case "MethodHandle":
        return constant(reader.readUnsignedShort(at + 1), buffer);
      default:
        return String.valueOf(reader.readConst(index, buffer));
    }
  }

  private String utf8(int at) {
    try {
      byte[] bytes = reader.readBytes(at, 2 + reader.readUnsignedShort(at));
      return new DataInputStream(new ByteArrayInputStream(bytes)).readUTF();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Only this attribute says that a nested class is private or static. */
  @Override
  public void visitInnerClass(String name, String outer, String simpleName, int flags) {
    if (name.equals(reader.getClassName())) {
      access = flags;
    }
  }

  @Override
  public @Nullable FieldVisitor visitField(
      int flags, String name, String descriptor, String signature, Object value) {
    members.put(declare(flags & Modifier.fieldModifiers(), Type.getType(descriptor), name), name);
    return null;
  }

  @Override
  public @Nullable MethodVisitor visitMethod(
      int flags, String name, String descriptor, String signature, String[] exceptions) {
    String method =
        declare(flags & Modifier.methodModifiers(), Type.getReturnType(descriptor), name)
            + Stream.of(Type.getArgumentTypes(descriptor))
                .map(Type::getClassName)
                .collect(Collectors.joining(", ", "(", ")"));
    members.put(method, name);
    methods.add(method);
    return null;
  }

  private static String declare(int modifiers, Type type, String name) {
    return (Modifier.toString(modifiers) + " " + type.getClassName() + " " + name).trim();
  }

  private String kind() {
    if ((access & Opcodes.ACC_INTERFACE) != 0) {
      return (access & Opcodes.ACC_ANNOTATION) != 0 ? "annotation" : "interface";
    }
    if ((access & Opcodes.ACC_ENUM) != 0) {
      return "enum";
    }
    return supertypes.contains("java.lang.Record") ? "record" : "class";
  }

  /** Such as {@code public final class}. */
  String heading() {
    int implied = (access & Opcodes.ACC_INTERFACE) != 0 ? Modifier.ABSTRACT : 0;
    return (Modifier.toString(access & Modifier.classModifiers() & ~implied) + " " + kind()).trim();
  }

  /** Says why this JVM would refuse to define it under a name, or returns null. */
  @Nullable String refusal(String name) {
    String declared = dotted(reader.getClassName());
    if (!declared.equals(name)) {
      return "the file holds class " + declared + ", so its path or the class path is wrong";
    }
    int release = version - VERSION_BEFORE_FIRST_RELEASE;
    return release > Jdk.RELEASE
        ? "it was compiled for Java " + release + ", and this is Java " + Jdk.RELEASE
        : null;
  }

  void addTo(Answer answer) {
    answer.fact("classKind", "kind", kind());
    answer.fact("modifiers", "modifiers", Modifier.toString(access & Modifier.classModifiers()));
    answer.fact("classFileVersion", "class file", String.valueOf(version));
    for (int i = 0; i < supertypes.size(); i++) {
      if (i == 0) {
        answer.fact("superclass", "superclass", supertypes.get(i));
      } else {
        answer.item("interfaces", "interfaces", supertypes.get(i));
      }
    }
    for (String member : members.keySet()) {
      String key = methods.contains(member) ? "methods" : "fields";
      answer.item(key, key, member);
    }
    answer.put("constantPool", constants);
    constants.forEach(constant -> answer.row("constant pool", constant));
  }

  private static String dotted(String internalName) {
    return internalName.replace('/', '.');
  }
}
