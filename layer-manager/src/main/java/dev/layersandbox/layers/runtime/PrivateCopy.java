package dev.layersandbox.layers.runtime;

import dev.layersandbox.layers.Rights;
import dev.layersandbox.layers.policy.Protection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;

/** A short-lived copy of a file, which no limited layer and no other user can change. */
final class PrivateCopy implements AutoCloseable {
  final Path file;
  private final Path directory;
  private final Protection protection;

  PrivateCopy(Path original, Path parent) throws IOException {
    directory = parent.toAbsolutePath().resolve("sandbox-native-" + UUID.randomUUID());
    file = directory.resolve(original.getFileName());
    protection = asHost(() -> new Protection(List.of(directory), List.of()));
    // Before the directory is there, so that no layer can have anything open in it.
    protection.enable();
    try {
      asHost(() -> fill(original));
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  private Path fill(Path original) throws IOException {
    if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createDirectory(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } else {
      Files.createDirectory(directory);
    }
    return Files.copy(original, file);
  }

  /** Windows keeps the file of a library that is loaded. */
  @Override
  public void close() throws IOException {
    asHost(() -> (file.toFile().delete() || !Files.exists(file)) && directory.toFile().delete());
    protection.close();
  }

  private static <T> T asHost(Callable<T> work) throws IOException {
    try {
      return Rights.own(work);
    } catch (IOException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IOException(e);
    }
  }
}
