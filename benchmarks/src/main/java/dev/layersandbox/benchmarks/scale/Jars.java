package dev.layersandbox.benchmarks.scale;

import dev.layersandbox.fixtures.JarBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.ModuleVisitor;
import org.objectweb.asm.Opcodes;

/** Writes libraries by the thousand, without a compiler. Each provides one {@link Runnable}. */
final class Jars {
  static final String SERVICE = "java.lang.Runnable";
  static final String SERVICE_FILE = "META-INF/services/" + SERVICE;
  static final String MAIN = "program.Main";

  private Jars() {}

  /** Of library {@code number}: its module, its package, and the stem of its file. */
  static String name(int number) {
    return "lib" + number + "x";
  }

  static String provider(int number) {
    return name(number) + ".Task";
  }

  /** The program runs every provider that it sees, and prints how many that was. */
  static Path program(Path jar) {
    return JarBuilder.of(
            """
            package program;
            public class Main {
              public static void main(String[] args) {
                int count = 0;
                for (Runnable task : java.util.ServiceLoader.load(Runnable.class)) {
                  task.run();
                  count++;
                }
                System.out.println("ran " + count + " tasks");
              }
            }
            """)
        .writeTo(jar);
  }

  static List<Path> plain(Path directory, int count) {
    List<Path> jars = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      jars.add(library(i).writeTo(fileOf(directory, i)));
    }
    return jars;
  }

  /** In a chain, each module requires the one before it. */
  static List<Path> modules(Path directory, int count, boolean chain) {
    List<Path> jars = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      byte[] descriptor = descriptor(i, chain && i > 0);
      jars.add(library(i).file("module-info.class", descriptor).writeTo(fileOf(directory, i)));
    }
    return jars;
  }

  /** Library 0 with more classes, ten to a package. */
  static Path large(Path directory, int classes) {
    JarBuilder jar = library(0);
    for (int i = 1; i < classes; i++) {
      String name = "p" + i / 10 + "/C" + i;
      jar.file(name + ".class", task(name));
    }
    return jar.writeTo(fileOf(directory, 0));
  }

  private static Path fileOf(Path directory, int number) {
    return directory.resolve(name(number) + "-1.jar");
  }

  private static JarBuilder library(int number) {
    String name = provider(number).replace('.', '/');
    return JarBuilder.of().file(name + ".class", task(name)).file(SERVICE_FILE, provider(number));
  }

  private static byte[] descriptor(int number, boolean requiresPrevious) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V9, Opcodes.ACC_MODULE, "module-info", null, null, null);
    ModuleVisitor module = writer.visitModule(name(number), 0, "1");
    module.visitRequire("java.base", Opcodes.ACC_MANDATED, null);
    if (requiresPrevious) {
      module.visitRequire(name(number - 1), 0, "1");
    }
    module.visitExport(name(number), 0);
    module.visitProvide(SERVICE.replace('.', '/'), provider(number).replace('.', '/'));
    return writer.toByteArray();
  }

  private static byte[] task(String name) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    String[] interfaces = {SERVICE.replace('.', '/')};
    writer.visit(Opcodes.V9, Opcodes.ACC_PUBLIC, name, null, "java/lang/Object", interfaces);
    MethodVisitor constructor = writer.visitMethod(Opcodes.ACC_PUBLIC, "<init>", "()V", null, null);
    constructor.visitVarInsn(Opcodes.ALOAD, 0);
    constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    end(constructor);
    end(writer.visitMethod(Opcodes.ACC_PUBLIC, "run", "()V", null, null));
    return writer.toByteArray();
  }

  private static void end(MethodVisitor method) {
    method.visitInsn(Opcodes.RETURN);
    method.visitMaxs(0, 0);
  }
}
