package dev.layersandbox.layers.runtime;

import dev.layersandbox.layers.Rights;
import dev.layersandbox.layers.policy.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;

/** A short-lived copy of a file under its own name, which no limited layer can change. */
final class PrivateCopy implements AutoCloseable {
  final Path file;
  private final Path directory;

  PrivateCopy(Path original) throws IOException {
    directory = asHost(PrivateFiles::newDirectory);
    file = directory.resolve(original.getFileName());
    try {
      asHost(() -> Files.copy(original, file));
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  /** Deletes what it can: Windows keeps the file of a library that is loaded. */
  @Override
  public void close() throws IOException {
    asHost(() -> (file.toFile().delete() || !Files.exists(file)) && directory.toFile().delete());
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
