package dev.layersandbox.layers.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A launch that {@code cache build} makes, and that ends before the application starts. Only {@code
 * bin/sandbox} can choose an entry, so the launch names its own in a file that the command made.
 */
public final class Rehearsal {
  private final File note;

  public Rehearsal(File note) {
    this.note = note;
  }

  /** In the launch. */
  void reached(Entry entry) {
    // A JVM that failed to start leaves its claim behind.
    if (entry.recording.lastModified() < note.lastModified()
        && Recording.waitingIn(entry) == null) {
      Entry.delete(entry.recording);
    }
    try {
      Files.write(note.toPath(), entry.directory.getPath().getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** After the launch. Returns whether it had an entry, and that is complete now. */
  public boolean fillEntry(Path lib) throws IOException {
    String name = new String(Files.readAllBytes(note.toPath()), UTF_8);
    return !name.isEmpty() && Cache.fill(new File(name), lib);
  }
}
