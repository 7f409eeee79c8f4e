package dev.layersandbox.layers.jvm;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Asks the JVM for a class's own bytes. The file that its loader offers might be another. */
final class LoadedBytes implements ClassFileTransformer {
  private final Class<?> wanted;
  private final Thread asker = Thread.currentThread();
  private byte @Nullable [] bytes;

  private LoadedBytes(Class<?> wanted) {
    this.wanted = wanted;
  }

  /** Returns the modifiers of each field that holds a reference and has its name to itself. */
  static Map<String, Integer> referenceFields(Class<?> type) {
    Map<String, Integer> fields = new LinkedHashMap<>();
    Set<String> names = new HashSet<>();
    byte[] bytes = new LoadedBytes(type).fetch();
    if (bytes != null) {
      ClassVisitor collector =
          new ClassVisitor(Opcodes.ASM9) {
            @Override
            public @Nullable FieldVisitor visitField(
                int access, String name, String descriptor, String signature, Object value) {
              if (!names.add(name)) {
                fields.remove(name);
              } else if (Type.getType(descriptor).getSort() >= Type.ARRAY) {
                fields.put(name, access);
              }
              return null;
            }
          };
      new ClassReader(bytes).accept(collector, ClassReader.SKIP_CODE);
    }
    return fields;
  }

  private byte @Nullable [] fetch() {
    Instrumentation instrumentation = AgentLink.instrumentation();
    instrumentation.addTransformer(this, true);
    try {
      instrumentation.retransformClasses(wanted);
    } catch (LinkageError | InternalError | UnmodifiableClassException refused) {
      // As intended: the class stays as it is.
    } finally {
      instrumentation.removeTransformer(this);
    }
    return bytes;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] original) {
    if (redefined != wanted || Thread.currentThread() != asker) {
      return null;
    }
    bytes = original;
    // Bytes that the JVM refuses end the retransformation before it stops any thread.
    return new byte[1];
  }
}
