package dev.layersandbox.repository;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.List;
import java.util.Locale;

/** One reading of a source. Its messages never have the URI's credentials or query. */
final class Download {
  private static final int MAX_NAME = 120;

  /** In lower case, or empty if any bytes will do. */
  final String expected;

  private final URI uri;
  private final ArtifactSource source;

  Download(URI uri, String sha256, ArtifactSource source) {
    this.uri = uri;
    this.source = source;
    this.expected = sha256.toLowerCase(Locale.ROOT);
    if (!expected.isEmpty() && !Digests.isDigest(expected)) {
      throw failure("its SHA-256 must be 64 hexadecimal digits");
    }
  }

  void addTo(Store store) {
    if (expected.isEmpty() || !source.mayStore()) {
      throw failure(expected.isEmpty() ? "it needs a SHA-256" : "its source forbids storing it");
    }
    try {
      store.create();
      try (Scratch scratch = new Scratch(store.root)) {
        Path file = scratch.newDirectory().resolve(fileName());
        try (OutputStream out = new FileOutputStream(file.toFile())) {
          copyTo(out, Extraction.MAX_BYTES);
        }
        try {
          new StoreWriter(store, false, note -> {})
              .add(List.of(Import.of(file).byDigest(expected)), (task, done) -> {});
        } catch (RepositoryException e) {
          throw renamed(e, file);
        }
      }
    } catch (IOException | UncheckedIOException e) {
      throw failure(store.root + " cannot be written (" + e + ")");
    }
  }

  /** Returns the digest of the bytes. */
  String copyTo(OutputStream out, long limit) {
    MessageDigest digest = Digests.start();
    try (InputStream in = source.open(uri)) {
      byte[] buffer = new byte[1 << 16];
      long size = 0;
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        size += count;
        if (size > limit) {
          throw tooLarge(limit);
        }
        digest.update(buffer, 0, count);
        out.write(buffer, 0, count);
      }
    } catch (SecurityException denial) {
      throw denial;
    } catch (IOException | RuntimeException e) {
      throw failure(e.getClass() == IOException.class ? "" + e.getMessage() : e.toString());
    }
    String found = Digests.finish(digest);
    if (!expected.isEmpty() && !expected.equals(found)) {
      throw failure(
          "it has another SHA-256\n  expected  "
              + expected
              + "\n  found     "
              + found
              + "\n  fix       check the URL; take the new digest only if you trust the change");
    }
    return found;
  }

  static IOException tooLarge(long limit) {
    return new IOException("it is over the limit of " + (limit >> 20) + " MB");
  }

  /** The last part of the path, made harmless. Without a known suffix it is taken for a jar. */
  String fileName() {
    String path = uri.getPath() == null ? "" : uri.getPath().replaceFirst("/+$", "");
    String name = path.isEmpty() ? toString() : path;
    name = name.substring(name.lastIndexOf('/') + 1).replaceAll("[^\\w.+-]", "_");
    name = name.substring(Math.max(0, name.length() - MAX_NAME)).replaceFirst("^[.-]+", "");
    name = name.isEmpty() ? "remote" : name;
    return Unpacker.SUFFIX.matcher(name).find() ? name : name + ".jar";
  }

  /** It has no cause, whose message might have the whole URI. */
  RepositoryException failure(String cause) {
    String safe = cause;
    for (String secret :
        new String[] {uri.getRawUserInfo(), uri.getUserInfo(), uri.getRawQuery(), uri.getQuery()}) {
      safe = secret == null || secret.length() < 4 ? safe : safe.replace(secret, "...");
    }
    return new RepositoryException(
        this + " cannot be fetched: " + withoutSecrets(safe).replaceAll("[\\p{Cc}&&[^\n]]", "?"));
  }

  /** Words a message about the local form of the bytes as one about the URI. */
  RepositoryException renamed(RepositoryException e, Path local) {
    return new RepositoryException(
        String.valueOf(e.getMessage()).replace(local.toString(), toString()), e);
  }

  private static String withoutSecrets(String text) {
    return text.replaceAll("://[^/\\s]*@", "://").replaceAll("(://[^\\s?]*)\\?\\S*", "$1");
  }

  @Override
  public String toString() {
    return withoutSecrets(uri.toString());
  }
}
