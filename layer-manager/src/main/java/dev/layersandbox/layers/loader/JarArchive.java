package dev.layersandbox.layers.loader;

import dev.layersandbox.layers.policy.Domain;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A jar, open until its layer closes. Signatures are verified as entries are read. */
final class JarArchive extends Archive {
  private static final String VERSIONS = "META-INF/versions/";

  private final Domain owner;
  private final JarFile jar;
  private final List<Integer> releases;
  private final JarUrlHandler handler;
  private volatile boolean closed;

  JarArchive(Domain owner, Path realPath, List<Integer> releases, boolean ofModule)
      throws IOException {
    super(realPath, ofModule);
    this.jar = new JarFile(realPath.toFile(), true);
    this.owner = owner;
    this.releases = releases;
    String file = ofModule ? uriOf(realPath) : location.toString();
    this.handler = new JarUrlHandler(file + "!/", jar, this::checkReadable);
  }

  /**
   * A shared pool's thread may keep any layer's context loader, which {@code ServiceLoader} then
   * asks.
   */
  @Override
  void checkReadable(String name) {
    if (!name.startsWith("META-INF/services/")) {
      owner.checkReadFrom(path);
    }
  }

  @Override
  @Nullable URL find(String name) throws IOException {
    JarEntry entry = entry(name);
    if (entry == null) {
      return null;
    }
    // A directory is found with or without its slash. The class path keeps the spelling asked for.
    String real = entry.getName();
    return handler.url(
        entry.isDirectory() && !ofModule && !name.endsWith("/")
            ? real.substring(0, real.length() - 1)
            : real);
  }

  @Override
  @Nullable InputStream stream(String name) throws IOException {
    JarEntry entry = entry(name);
    return entry == null ? null : jar.getInputStream(entry);
  }

  @Override
  Stream<String> list() {
    return jar.stream()
        .map(JarEntry::getName)
        .flatMap(
            name ->
                releases.isEmpty() || !name.startsWith(VERSIONS)
                    ? Stream.of(name)
                    : unversioned(name))
        .distinct();
  }

  private Stream<String> unversioned(String name) {
    return releases.stream()
        .map(release -> VERSIONS + release + "/")
        .filter(prefix -> name.startsWith(prefix) && !name.equals(prefix))
        .map(prefix -> name.substring(prefix.length()));
  }

  @Override
  CodeSigner @Nullable [] signers(String name) {
    JarEntry entry = entry(name);
    return entry == null ? null : entry.getCodeSigners();
  }

  @Override
  @Nullable Manifest manifest() throws IOException {
    return jar.getManifest();
  }

  private @Nullable JarEntry entry(String name) {
    if (closed) {
      return null;
    }
    if (!releases.isEmpty() && !name.startsWith("META-INF/")) {
      for (int release : releases) {
        JarEntry versioned = jar.getJarEntry(VERSIONS + release + "/" + name);
        if (versioned != null && !versioned.isDirectory()) {
          return versioned;
        }
      }
    }
    return jar.getJarEntry(name);
  }

  @Override
  public void close() throws IOException {
    closed = true;
    jar.close();
  }
}
