package dev.layersandbox.repository;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import jakarta.json.JsonException;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import jakarta.json.spi.JsonProvider;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.net.URLEncoder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * The managed store.
 *
 * <pre>
 * sandbox-store                 the format version
 * artifacts/SHA256/FILE         a jar, byte for byte and under its own file name
 * modules/NAME/@VERSION.json    which artifact that module version is
 * </pre>
 *
 * A record is moved into place last, so readers need no lock and never see half an artifact.
 */
final class Store {
  private static final String FORMAT = "1";
  // A file lock belongs to the process, so threads need their own.
  private static final Object WRITER = new Object();

  private final Path root;
  private final Path marker;

  Store(Path root) {
    this.root = root;
    this.marker = root.resolve("sandbox-store");
  }

  boolean exists() {
    if (!Files.isRegularFile(marker)) {
      return false;
    }
    try {
      String format = new String(Files.readAllBytes(marker), UTF_8).trim();
      if (!format.equals(FORMAT)) {
        throw new RepositoryException(
            root + " is a store of format " + format + ", but this sandbox reads format " + FORMAT);
      }
      return true;
    } catch (IOException e) {
      throw new RepositoryException(marker + " cannot be read (" + e + ")", e);
    }
  }

  List<Artifact> list(Consumer<RepositoryException> unreadable) {
    List<Artifact> all = new ArrayList<>();
    for (Path module : JarDirectory.children(root.resolve("modules"))) {
      all.addAll(versionsIn(module, unreadable));
    }
    return all;
  }

  List<Artifact> find(String name, Consumer<RepositoryException> unreadable) {
    List<Artifact> found = versionsIn(moduleFolder(name), unreadable);
    // A file system may ignore case.
    found.removeIf(artifact -> !artifact.name().equals(name));
    return found;
  }

  private List<Artifact> versionsIn(Path folder, Consumer<RepositoryException> unreadable) {
    List<Artifact> versions = new ArrayList<>();
    for (Path record : JarDirectory.children(folder)) {
      try {
        versions.add(Artifact.read(storedFile(record)));
      } catch (RepositoryException e) {
        unreadable.accept(e);
      }
    }
    return versions;
  }

  private Path storedFile(Path record) {
    try (InputStream in = Files.newInputStream(record);
        JsonReader reader = Records.JSON.createReader(in)) {
      JsonObject json = reader.readObject();
      String digest = json.getString("sha256", "");
      String file = json.getString("file", "");
      if (digest.isEmpty() || file.isEmpty()) {
        throw new JsonException("it lacks \"sha256\" or \"file\"");
      }
      Path artifacts = root.resolve("artifacts").normalize();
      Path stored = artifacts.resolve(digest).resolve(file).normalize();
      if (!stored.startsWith(artifacts)) {
        throw new JsonException("it names a file outside the store");
      }
      return root.resolve("artifacts").resolve(artifacts.relativize(stored));
    } catch (IOException | JsonException | InvalidPathException e) {
      throw new RepositoryException(record + " is damaged (" + e.getMessage() + ")", e);
    }
  }

  Artifact add(Path jar) {
    Artifact original = Artifact.read(jar);
    if (original.isDirectory()) {
      throw new RepositoryException(jar + " is a directory\n  fix  add the jars in it, or pack it");
    }
    checkEntries(original.path());
    synchronized (WRITER) {
      try {
        // Listed first: a store that another process is making gets its marker before all else.
        if (!JarDirectory.children(root).isEmpty() && !exists()) {
          throw new RepositoryException(
              root + " is a plain directory, not a store\n  fix  copy the jar into it");
        }
        Files.createDirectories(root);
        try (FileChannel lock = FileChannel.open(root.resolve(".lock"), CREATE, WRITE)) {
          lock.lock();
          if (!exists()) {
            publish(stage(FORMAT + "\n"), marker);
          }
          return addLocked(original);
        }
      } catch (IOException e) {
        throw new RepositoryException(jar + " cannot be added to " + root + " (" + e + ")", e);
      }
    }
  }

  private Artifact addLocked(Artifact original) throws IOException {
    Path staged = root.resolve(".staged");
    try {
      String digest = copy(original.path(), staged);
      Path folder = root.resolve("artifacts").resolve(digest);
      String version = encode(original.version().toString());
      Path record = moduleFolder(original.name()).resolve("@" + version + ".json");
      Path stored =
          Files.exists(record)
              ? storedFile(record)
              : folder.resolve(String.valueOf(original.path().getFileName()));
      if (!stored.startsWith(folder)) {
        throw new RepositoryException(
            original.path()
                + " is "
                + original
                + ", which the store already has with other content\n  stored  "
                + stored
                + "\n  fix     give the new jar another version");
      }
      // Also mends a stored copy that was lost or damaged.
      publish(staged, stored);
      JsonObject json =
          Records.JSON
              .createObjectBuilder()
              .add("sha256", digest)
              .add("file", String.valueOf(stored.getFileName()))
              .build();
      publish(stage(json + "\n"), record);
      return Artifact.read(stored);
    } finally {
      Files.deleteIfExists(staged);
    }
  }

  private Path moduleFolder(String name) {
    return root.resolve("modules").resolve(encode(name));
  }

  private Path stage(String text) throws IOException {
    return Files.write(root.resolve(".staged"), text.getBytes(UTF_8));
  }

  private static void publish(Path staged, Path target) throws IOException {
    try (FileChannel channel = FileChannel.open(staged, WRITE)) {
      channel.force(true);
    }
    Files.createDirectories(target.getParent());
    Files.move(staged, target, ATOMIC_MOVE);
  }

  /** Returns the SHA-256 of the bytes that were copied. */
  private static String copy(Path from, Path to) throws IOException {
    try (DigestInputStream in =
        new DigestInputStream(Files.newInputStream(from), MessageDigest.getInstance("SHA-256"))) {
      Files.copy(in, to, REPLACE_EXISTING);
      return String.format("%064x", new BigInteger(1, in.getMessageDigest().digest()));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256", e);
    }
  }

  /** The JDK reads jars without comparing checksums, so damage would surface only in a run. */
  private static void checkEntries(Path jar) {
    byte[] buffer = new byte[16384];
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (Enumeration<? extends ZipEntry> all = zip.entries(); all.hasMoreElements(); ) {
        ZipEntry entry = all.nextElement();
        CRC32 checksum = new CRC32();
        try (InputStream in = zip.getInputStream(entry)) {
          for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
            checksum.update(buffer, 0, count);
          }
        }
        if (checksum.getValue() != entry.getCrc()) {
          throw new IOException("wrong checksum for " + entry.getName());
        }
      }
    } catch (IOException e) {
      throw new RepositoryException(jar + " is damaged (" + e.getMessage() + ")", e);
    }
  }

  private static String encode(String text) {
    try {
      return URLEncoder.encode(text, "UTF-8").replace("*", "%2A");
    } catch (IOException e) {
      throw new AssertionError("Every JDK has UTF-8", e);
    }
  }

  /** Looked up on first use, and not through the context class loader, which may be a guest's. */
  private static final class Records {
    static final JsonProvider JSON =
        ServiceLoader.load(JsonProvider.class, Store.class.getClassLoader())
            .findFirst()
            .orElseGet(JsonProvider::provider);
  }
}
