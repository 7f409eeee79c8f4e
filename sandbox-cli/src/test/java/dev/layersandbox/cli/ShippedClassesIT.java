package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** The distribution's own jars have been through {@code build-tools}. */
class ShippedClassesIT {
  private static final List<String> COPIED_INTO_OTHER_LOADERS =
      List.of("dev/layersandbox/cli/Start", "dev/layersandbox/layers/retire/DriverRemover");

  @ParameterizedTest
  @ValueSource(strings = {"repository", "layer-manager", "sandbox"})
  void areForJava9AndLinkNoLambdaAtRunTime(String name) throws IOException {
    try (ZipFile jar = new ZipFile(Shell.DISTRIBUTION.resolve("lib/" + name + ".jar").toFile())) {
      assertThat(jar.stream()).anyMatch(entry -> entry.getName().contains("$$Lambdas$"));
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().endsWith(".class")) {
          ClassReader type = new ClassReader(jar.getInputStream(entry));
          assertThat(type.readUnsignedShort(6)).as(entry.getName()).isEqualTo(Opcodes.V9);
          if ((type.getAccess() & Opcodes.ACC_INTERFACE) == 0
              && !COPIED_INTO_OTHER_LOADERS.contains(type.getClassName())) {
            assertThat(bootstrapMethods(type)).as(entry.getName()).doesNotContain("metafactory");
          }
        }
      }
    }
  }

  private static List<String> bootstrapMethods(ClassReader type) {
    List<String> names = new ArrayList<>();
    MethodVisitor code =
        new MethodVisitor(Opcodes.ASM9) {
          @Override
          public void visitInvokeDynamicInsn(
              String name, String descriptor, Handle bootstrap, Object... arguments) {
            names.add(bootstrap.getName());
          }
        };
    type.accept(
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            return code;
          }
        },
        0);
    return names;
  }
}
