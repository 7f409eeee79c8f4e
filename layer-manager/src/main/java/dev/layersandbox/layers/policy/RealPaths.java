package dev.layersandbox.layers.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Finds where a path really leads, whether or not the file is there yet. Remembers nothing. */
final class RealPaths {
  /**
   * Stands for a place so deep that the system will not say whether it is a link. No grant covers
   * it.
   */
  static final Path TOO_DEEP =
      Paths.get("").toAbsolutePath().getRoot().resolve("(a path too long to resolve)");

  private static final int MAX_LINKS = 64;
  private static final boolean CASE_MATTERS = "Linux".equals(System.getProperty("os.name"));

  private static final int MAX_PATH_BYTES =
      CASE_MATTERS ? 4095 : File.separatorChar == '/' ? 1023 : 32767;

  /** Where {@code java.io} resolves relative names, even if {@code -Duser.dir} says otherwise. */
  static final Path PROCESS_DIRECTORY =
      follow(Paths.get(Files.isDirectory(Paths.get("/proc/self/cwd")) ? "/proc/self/cwd" : ""));

  private RealPaths() {}

  /** Follows every link, even a last one that dangles: creating the file would follow it too. */
  static Path follow(Path given) {
    Path path = local(given);
    return Callers.unchecked(
        () -> {
          try {
            return path.toRealPath();
          } catch (IOException notThere) {
            return step(path.toAbsolutePath(), new ArrayList<>());
          }
        });
  }

  /** Also adds the result, and each link that was passed, to {@code landmarks}. */
  static Path follow(Path given, Collection<Path> landmarks) {
    Path path = local(given);
    List<Path> links = new ArrayList<>();
    Path unused = Callers.unchecked(() -> step(path.toAbsolutePath(), links));
    Path real = follow(path);
    landmarks.addAll(links);
    landmarks.add(real);
    return real;
  }

  /** Returns the directory entry itself, for operations that do not follow a last link. */
  static Path entry(Path path) {
    Path absolute = local(path).toAbsolutePath();
    Path parent = absolute.getParent();
    String name = String.valueOf(absolute.getFileName());
    return parent == null || name.equals(".") || name.equals("..") || !isLink(absolute)
        ? follow(absolute)
        : follow(parent).resolve(absolute.getFileName());
  }

  static boolean isLink(Path path) {
    return Callers.unchecked(() -> Files.isSymbolicLink(path));
  }

  static boolean isDirectory(Path path) {
    return Callers.unchecked(() -> Files.isDirectory(path));
  }

  /** Anyone can implement {@link Path}, and such code must not run while the checks are off. */
  static Path local(Path path) {
    return path.getClass() == FileChecks.PATH_CLASS ? path : Paths.get(path.toString());
  }

  private static Path step(Path absolute, List<Path> links) {
    Path real = absolute.getRoot();
    for (Path name : absolute) {
      Path next = real.resolve(name).normalize();
      if (real.equals(TOO_DEEP) || next.toString().getBytes(UTF_8).length > MAX_PATH_BYTES) {
        return TOO_DEEP;
      }
      try {
        if (links.size() < MAX_LINKS && Files.isSymbolicLink(next)) {
          links.add(next);
          next = step(real.resolve(Files.readSymbolicLink(next)), links);
        } else if (!CASE_MATTERS && Files.exists(next)) {
          next = next.toRealPath();
        }
      } catch (IOException goneMeanwhile) {
        // Then it is no link any more.
      }
      real = next;
    }
    return real;
  }

  static boolean isInside(Path path, Collection<Path> trees) {
    for (Path tree : trees) {
      if (path.startsWith(tree)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the path is one of the others, or an ancestor of one. */
  static boolean leadsTo(Path path, Collection<Path> others) {
    for (Path other : others) {
      if (other.startsWith(path)) {
        return true;
      }
    }
    return false;
  }
}
