package dev.layersandbox.layers.loader;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A class directory or an exploded module. */
final class DirectoryArchive extends Archive {
  DirectoryArchive(Path realPath, boolean ofModule) throws IOException {
    super(realPath, ofModule);
  }

  @Override
  @Nullable URL find(String name) throws IOException {
    Path file = file(name);
    if (file == null) {
      return null;
    }
    return ofModule ? file.toUri().toURL() : new URL(location, "./" + encode(name));
  }

  @Override
  @Nullable InputStream stream(String name) throws IOException {
    Path file = file(name);
    if (file == null) {
      return null;
    }
    // Unlike a channel, this stream works on an interrupted thread. A directory reads as its
    // listing.
    return Files.isDirectory(file)
        ? file.toUri().toURL().openStream()
        : new FileInputStream(file.toFile());
  }

  @Override
  @SuppressWarnings("StreamResourceLeak") // The caller closes it.
  Stream<String> list() throws IOException {
    return Files.walk(path)
        .skip(1)
        .map(
            f ->
                path.relativize(f).toString().replace(File.separatorChar, '/')
                    + (Files.isDirectory(f) ? "/" : ""));
  }

  /** A name cannot lead out of the directory. */
  private @Nullable Path file(String name) {
    try {
      Path file = path.resolve(name).normalize();
      return !name.startsWith("/") && file.startsWith(path) && Files.exists(file) ? file : null;
    } catch (InvalidPathException impossibleName) {
      return null;
    }
  }

  @Override
  public void close() {}
}
