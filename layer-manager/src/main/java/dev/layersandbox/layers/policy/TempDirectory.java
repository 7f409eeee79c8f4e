package dev.layersandbox.layers.policy;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A layer's own temp directory, made when it is first needed. */
final class TempDirectory {
  static final Path PARENT = RealPaths.follow(Paths.get(System.getProperty("java.io.tmpdir")));

  private volatile @Nullable Path path;
  private volatile boolean deleted;

  /** Returns the directory of the layer that the current code works for; null for the host's. */
  static @Nullable Path current() {
    Context context = Callers.isUnchecked() ? Context.HOST : Callers.context();
    return context.isLimited() ? context.principals().get(0).temp.path() : null;
  }

  /** If none can be made, returns the JVM's, in which the layer then has no rights. */
  synchronized Path path() {
    if (path == null && !deleted) {
      // Not unchecked: the random name comes from security providers, which may be a guest's.
      path = Callers.runAsUndeclared(Context.HOST, TempDirectory::create);
    }
    Path made = path;
    return made == null ? PARENT : made;
  }

  private static @Nullable Path create() {
    try {
      return Files.createTempDirectory(PARENT, "sandbox-");
    } catch (IOException unwritable) {
      return null;
    }
  }

  boolean holds(Path real, boolean orIs) {
    Path directory = path;
    return directory != null
        && !deleted
        && real.startsWith(directory)
        && (orIs || !real.equals(directory));
  }

  /** Deletes what it can, and never follows a link. */
  synchronized void delete() {
    deleted = true;
    Path root = path;
    if (root != null) {
      Object unused = Callers.unchecked(() -> deleteTree(root));
    }
  }

  private static boolean deleteTree(Path root) {
    List<Path> all = new ArrayList<>(List.of(root));
    for (int i = 0; i < all.size(); i++) {
      Path next = all.get(i);
      if (Files.isDirectory(next, LinkOption.NOFOLLOW_LINKS)) {
        boolean unused =
            next.toFile().setReadable(true)
                && next.toFile().setWritable(true)
                && next.toFile().setExecutable(true);
        try (DirectoryStream<Path> children = Files.newDirectoryStream(next)) {
          children.forEach(all::add);
        } catch (IOException | DirectoryIteratorException unlistable) {
          // It stays, like any temp file that its owner cannot remove.
        }
      }
    }
    boolean complete = true;
    for (int i = all.size() - 1; i >= 0; i--) {
      complete &= all.get(i).toFile().delete();
    }
    return complete;
  }
}
