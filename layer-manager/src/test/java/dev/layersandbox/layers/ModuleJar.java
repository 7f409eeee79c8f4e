package dev.layersandbox.layers;

import dev.layersandbox.fixtures.JarBuilder;
import java.nio.file.Path;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ModuleVisitor;
import org.objectweb.asm.Opcodes;

/** A jar with only a descriptor, which may say what no compiler would accept. */
final class ModuleJar {
  static final int STATIC = Opcodes.ACC_STATIC_PHASE;
  static final int TRANSITIVE = Opcodes.ACC_TRANSITIVE;

  private final String id;
  private final ClassWriter writer = new ClassWriter(0);
  private final ModuleVisitor module;

  private ModuleJar(String id) {
    this.id = id;
    writer.visit(Opcodes.V9, Opcodes.ACC_MODULE, "module-info", null, null, null);
    module = writer.visitModule(name(id), 0, version(id));
    module.visitRequire("java.base", Opcodes.ACC_MANDATED, null);
  }

  /** Takes {@code name[@version]}, for the module and for what it was compiled against. */
  static ModuleJar of(String id, String... required) {
    ModuleJar jar = new ModuleJar(id);
    for (String other : required) {
      jar.requires(0, other);
    }
    return jar;
  }

  ModuleJar requires(int modifiers, String other) {
    module.visitRequire(name(other), modifiers, version(other));
    return this;
  }

  ModuleJar exports(String packageName) {
    module.visitPackage(packageName);
    module.visitExport(packageName, 0);
    return this;
  }

  ModuleJar uses(String service) {
    module.visitUse(service.replace('.', '/'));
    return this;
  }

  ModuleJar provides(String service, String provider) {
    module.visitProvide(service.replace('.', '/'), provider.replace('.', '/'));
    return this;
  }

  Path writeIn(Path directory) {
    return JarBuilder.of()
        .file("module-info.class", writer.toByteArray())
        .writeTo(directory.resolve(id.replace('@', '-') + ".jar"));
  }

  private static String name(String id) {
    return id.split("@", 2)[0];
  }

  private static String version(String id) {
    return id.contains("@") ? id.split("@", 2)[1] : null;
  }
}
