package dev.layersandbox.layers.loader;

import dev.layersandbox.layers.policy.Domain;
import dev.layersandbox.layers.policy.GovernedLoader;
import java.io.IOException;
import java.io.InputStream;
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

  final AtomicInteger classCount = new AtomicInteger();

  DefiningLoader(String name, ClassLoader parent, Domain domain) {
    super(name, parent, domain);
  }

  /** Returns null if the archive has no such class. */
  final @Nullable Class<?> define(
      String name, String packageName, Archive archive, boolean inModule)
      throws ClassNotFoundException {
    String entry = name.replace('.', '/').concat(".class");
    try (InputStream in = archive.stream(entry)) {
      if (in == null) {
        return null;
      }
      synchronized (getClassLoadingLock(name)) {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
          return loaded;
        }
        byte[] bytes = in.readAllBytes();
        // Defining a package with a manifest's data would bind it to the unnamed module.
        if (!inModule && !packageName.isEmpty()) {
          definePackageFrom(archive, packageName);
        }
        Class<?> type =
            defineClass(
                name,
                bytes,
                0,
                bytes.length,
                new CodeSource(archive.location, archive.signers(entry)));
        classCount.incrementAndGet();
        return type;
      }
    } catch (IOException e) {
      throw new ClassNotFoundException(
          name + ": " + archive.path + " is damaged (" + e.getMessage() + ")", e);
    }
  }

  private void definePackageFrom(Archive archive, String name) throws IOException {
    Manifest manifest = archive.manifest();
    Attributes main = manifest == null ? null : manifest.getMainAttributes();
    Attributes own = manifest == null ? null : manifest.getAttributes(name.replace('.', '/') + "/");
    URL sealBase =
        "true".equalsIgnoreCase(value(own, main, Attributes.Name.SEALED)) ? archive.location : null;
    Package defined = getDefinedPackage(name);
    if (defined == null) {
      try {
        definePackage(
            name,
            value(own, main, Attributes.Name.SPECIFICATION_TITLE),
            value(own, main, Attributes.Name.SPECIFICATION_VERSION),
            value(own, main, Attributes.Name.SPECIFICATION_VENDOR),
            value(own, main, Attributes.Name.IMPLEMENTATION_TITLE),
            value(own, main, Attributes.Name.IMPLEMENTATION_VERSION),
            value(own, main, Attributes.Name.IMPLEMENTATION_VENDOR),
            sealBase);
        return;
      } catch (IllegalArgumentException anotherThreadWasFirst) {
        defined = getDefinedPackage(name);
      }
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
      @Nullable Attributes own, @Nullable Attributes main, Attributes.Name key) {
    String value = own == null ? null : own.getValue(key);
    return value != null || main == null ? value : main.getValue(key);
  }
}
