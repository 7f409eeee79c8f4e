package dev.layersandbox.layers.loader;

import dev.layersandbox.layers.policy.Domain;
import dev.layersandbox.repository.Artifact;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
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
  private final Closeable share;
  private final JarFile jar;
  private final Artifact artifact;
  private final List<Integer> releases;
  private final JarUrlHandler handler;
  volatile boolean closed;

  JarArchive(Domain owner, OpenJars jars, OpenJars.Jar open, Artifact artifact, boolean ofModule)
      throws IOException {
    super(open.realPath, ofModule);
    this.jar = open.file;
    this.share = () -> jars.release(open, artifact);
    this.owner = owner;
    this.artifact = artifact;
    this.releases = artifact.releases();
    String file = ofModule ? uriOf(path) : location.toString();
    this.handler = new JarUrlHandler(file + "!/", this, jar);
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
    JarEntry entry = entry(name, true);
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
    JarEntry entry = entry(name, true);
    try {
      return entry == null ? null : jar.getInputStream(entry);
    } catch (IllegalStateException closedMeanwhile) {
      return null;
    }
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
    JarEntry entry = entry(name, true);
    return entry == null ? null : entry.getCodeSigners();
  }

  @Override
  @Nullable Manifest manifest() throws IOException {
    return jar.getManifest();
  }

  /** Returns a jar that the caller may close. */
  JarFile openAgain() throws IOException {
    return artifact.isInMemory() ? artifact.openInMemory() : new JarFile(path.toFile());
  }

  @Nullable JarEntry entry(String name, boolean versioned) {
    try {
      return closed ? null : versioned ? versionedEntry(name) : jar.getJarEntry(name);
    } catch (IllegalStateException closedMeanwhile) {
      return null;
    }
  }

  private @Nullable JarEntry versionedEntry(String name) {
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
  public synchronized void close() throws IOException {
    if (!closed) {
      closed = true;
      share.close();
    }
  }
}
