package dev.layersandbox.layers.loader;

import dev.layersandbox.layers.policy.PrivateFiles;
import dev.layersandbox.repository.Artifact;
import dev.layersandbox.repository.RepositoryException;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.zip.ZipFile;

/**
 * The open jars of one deployment. Layers that load the same unchanged file share one. Thread safe.
 *
 * <p>People overwrite a plugin's jar and then replace its layer, which is still loading classes. So
 * a layer that can be replaced reads from a private copy, which has no name once it is open.
 */
public final class OpenJars {
  private final boolean copying;
  private final Map<String, Jar> byContent = new HashMap<>();

  /** Lets a plan be loaded again after its files have changed. */
  private final IdentityHashMap<Artifact, Jar> byArtifact = new IdentityHashMap<>();

  public OpenJars(boolean copying) {
    this.copying = copying;
  }

  static final class Jar {
    final Path realPath;
    final JarFile file;
    private final String fingerprint;
    private final List<Artifact> users = new ArrayList<>();

    private Jar(Path realPath, JarFile file, String fingerprint) {
      this.realPath = realPath;
      this.file = file;
      this.fingerprint = fingerprint;
    }
  }

  /** Each call needs a {@link #release}. A store never changes a file, so it needs no copy. */
  synchronized Jar open(Artifact artifact) throws IOException {
    Jar jar = byArtifact.get(artifact);
    if (jar == null && artifact.isInMemory()) {
      jar = new Jar(artifact.path(), artifact.openInMemory(), "");
      byArtifact.put(artifact, jar);
    } else if (jar == null) {
      Path real = artifact.path().toRealPath();
      String fingerprint = copying ? fingerprint(real) : real.toString();
      jar = byContent.get(fingerprint);
      if (jar == null) {
        jar =
            new Jar(
                real,
                copying && !artifact.isKept()
                    ? openCopy(real, fingerprint)
                    : new JarFile(real.toFile(), true),
                fingerprint);
        byContent.put(fingerprint, jar);
      }
      byArtifact.put(artifact, jar);
    }
    jar.users.add(artifact);
    return jar;
  }

  synchronized void release(Jar jar, Artifact artifact) throws IOException {
    jar.users.remove(artifact);
    if (!jar.users.contains(artifact)) {
      byArtifact.remove(artifact);
    }
    if (jar.users.isEmpty()) {
      byContent.remove(jar.fingerprint);
      jar.file.close();
    }
  }

  private static String fingerprint(Path file) throws IOException {
    try {
      return Artifact.stampOf(file);
    } catch (RepositoryException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** Only the original is opened with the callers' rights, since a layer may be among them. */
  private static JarFile openCopy(Path original, String fingerprint) throws IOException {
    try (InputStream in = new FileInputStream(original.toFile())) {
      return AsHost.run(() -> openCopy(in, original, fingerprint));
    }
  }

  private static JarFile openCopy(InputStream in, Path original, String fingerprint)
      throws IOException {
    // The original's name is for people who list the open files.
    String name = String.valueOf(original.getFileName());
    Path copy = PrivateFiles.newFile(name.length() > 50 ? ".jar" : "-" + name);
    try {
      // A stream keeps the copy's private permissions, and works on an interrupted thread.
      try (OutputStream out = new FileOutputStream(copy.toFile())) {
        in.transferTo(out);
      }
      if (!fingerprint(original).equals(fingerprint)) {
        throw new IOException(original + " is still being written");
      }
      return new JarFile(copy.toFile(), true, ZipFile.OPEN_READ | ZipFile.OPEN_DELETE);
    } catch (IOException e) {
      Files.deleteIfExists(copy);
      throw e;
    }
  }
}
