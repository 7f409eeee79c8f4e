package dev.layersandbox.layers.loader;

import dev.layersandbox.layers.jvm.JvmAccess;
import dev.layersandbox.layers.policy.Domain;
import dev.layersandbox.layers.policy.GovernedLoader;
import java.io.IOException;
import java.net.URL;
import java.security.CodeSource;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.jar.Attributes;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** Turns an archive's entry into a class, with its signers, package versions and sealing. */
abstract class DefiningLoader extends GovernedLoader {
  static {
    registerAsParallelCapable();
  }

  /** What a class's package is part of. */
  enum Home {
    CLASS_PATH,
    MODULE,
    /** A module's package that several jars fill. The JVM would refuse them different signers. */
    SHARED_PACKAGE
  }

  final AtomicInteger classCount = new AtomicInteger();
  volatile @Nullable ClassUse use;

  DefiningLoader(String name, ClassLoader parent, Domain domain) {
    super(name, parent, domain);
  }

  abstract DescriptorFaults faults();

  /** Returns null if the archive has no such class. */
  final @Nullable Class<?> define(String name, String packageName, Archive archive, Home home)
      throws ClassNotFoundException {
    String entry = name.replace('.', '/').concat(".class");
    try {
      Archive.ClassFile file = archive.classFile(entry);
      if (file == null) {
        return null;
      }
      synchronized (getClassLoadingLock(name)) {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
          return loaded;
        }

        boolean toBind = false;
        if (home != Home.CLASS_PATH) {
          toBind = describeModulePackage(archive, packageName);
        } else if (!packageName.isEmpty()) {
          definePackageFrom(archive, packageName);
        }
        Class<?> type =
            defineClass(
                name,
                file.bytes,
                0,
                file.bytes.length,
                new CodeSource(
                    archive.location, home == Home.SHARED_PACKAGE ? null : file.signers));
        if (toBind) {
          JvmAccess.bindPackage(type);
        }
        classCount.incrementAndGet();
        archive.defined(name, file);
        ClassUse followed = use;
        if (followed != null) {
          followed.defined(type);
        }
        return type;
      }
    } catch (IllegalAccessError e) {
      faults().supertypeRefused(e);
      throw e;
    } catch (IOException e) {
      throw new ClassNotFoundException(
          name + ": " + archive.path + " is damaged (" + e.getMessage() + ")", e);
    }
  }

  /**
   * A package that is given a manifest's data counts as the unnamed module's, which shows only in
   * that its annotations are not found. Returns whether it has some, and so must be bound to its
   * module.
   */
  private boolean describeModulePackage(Archive archive, String name) throws IOException {
    if (getDefinedPackage(name) != null || archive.manifest() == null) {
      return false;
    }
    boolean annotated = archive.find(name.replace('.', '/') + "/package-info.class") != null;
    if (annotated && !JvmAccess.hasAgent()) {
      return false;
    }
    describe(archive, name, archive.location);
    return annotated;
  }

  private Package describe(Archive archive, String name, @Nullable URL sealBase)
      throws IOException {
    Manifest manifest = archive.manifest();
    try {
      return definePackage(
          name,
          value(manifest, name, Attributes.Name.SPECIFICATION_TITLE),
          value(manifest, name, Attributes.Name.SPECIFICATION_VERSION),
          value(manifest, name, Attributes.Name.SPECIFICATION_VENDOR),
          value(manifest, name, Attributes.Name.IMPLEMENTATION_TITLE),
          value(manifest, name, Attributes.Name.IMPLEMENTATION_VERSION),
          value(manifest, name, Attributes.Name.IMPLEMENTATION_VENDOR),
          sealBase);
    } catch (IllegalArgumentException anotherThreadWasFirst) {
      return getDefinedPackage(name);
    }
  }

  private void definePackageFrom(Archive archive, String name) throws IOException {
    URL sealBase =
        "true".equalsIgnoreCase(value(archive.manifest(), name, Attributes.Name.SEALED))
            ? archive.location
            : null;
    Package defined = getDefinedPackage(name);
    if (defined == null) {
      defined = describe(archive, name, sealBase);
    }
    if (defined.isSealed() && !defined.isSealed(archive.location)) {
      throw new SecurityException("sealing violation: package " + name + " is sealed");
    }
    if (!defined.isSealed() && sealBase != null) {
      throw new SecurityException(
          "sealing violation: can't seal package " + name + ": already defined");
    }
  }

  private static @Nullable String value(
      @Nullable Manifest manifest, String packageName, Attributes.Name key) {
    if (manifest == null) {
      return null;
    }
    Attributes own = manifest.getAttributes(packageName.replace('.', '/') + "/");
    String value = own == null ? null : own.getValue(key);
    return value != null ? value : manifest.getMainAttributes().getValue(key);
  }
}
