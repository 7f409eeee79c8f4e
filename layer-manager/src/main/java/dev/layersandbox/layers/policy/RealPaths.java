package dev.layersandbox.layers.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Finds where a path really leads, whether or not the file is there yet. Remembers no path. */
final class RealPaths {
  /**
   * Stands for a place so deep that the system will not say whether it is a link. No grant covers
   * it.
   */
  static final Path TOO_DEEP =
      Paths.get("").toAbsolutePath().getRoot().resolve("(a path too long to resolve)");

  private static final Path SAME = Paths.get(".");
  private static final Path UP = Paths.get("..");
  private static final int MAX_LINKS = 64;
  private static final int MAX_BYTES_PER_CHAR = 3;

  /**
   * Resolving the parent and then looking at the entry is a little slower for a file that is there,
   * and far quicker for one that is not. After a miss, a thread does it this many times.
   */
  private static final int LOOKS_PER_MISS = 32;

  private static final boolean CASE_MATTERS = "Linux".equals(System.getProperty("os.name"));

  private static final int MAX_PATH_BYTES =
      CASE_MATTERS ? 4095 : File.separatorChar == '/' ? 1023 : 32767;

  /** Where {@code java.io} resolves relative names, even if {@code -Duser.dir} says otherwise. */
  static final Path PROCESS_DIRECTORY =
      follow(Paths.get(Files.isDirectory(Paths.get("/proc/self/cwd")) ? "/proc/self/cwd" : ""));

  private RealPaths() {}

  /** Follows every link, even a last one that dangles: creating the file would follow it too. */
  static Path follow(Path given) {
    return resolve(given, true);
  }

  /** Also adds the result, and each link that was passed, to {@code landmarks}. */
  static Path follow(Path given, Collection<Path> landmarks) {
    Path absolute = local(given).toAbsolutePath();
    List<Path> links = new ArrayList<>();
    Path real = Callers.unchecked(() -> trace(absolute, links));
    landmarks.addAll(links);
    landmarks.add(real);
    return real;
  }

  /** Returns the directory entry itself, for operations that do not follow a last link. */
  static Path entry(Path path) {
    return resolve(path, false);
  }

  private static Path resolve(Path given, boolean followLink) {
    Path absolute = local(given).toAbsolutePath();
    Callers.State state = Callers.state();
    boolean before = state.unchecked;
    state.unchecked = true;
    try {
      Path parent = absolute.getParent();
      Path name = absolute.getFileName();
      if (parent == null || name.equals(SAME) || name.equals(UP)) {
        return whole(absolute, state);
      }
      if (CASE_MATTERS && (!followLink || state.missesExpected > 0)) {
        Path entry = whole(parent, state).resolve(name);
        if (!entry.startsWith(TOO_DEEP)
            && !isTooLong(entry)
            && !(followLink && isLink(entry, state))) {
          return entry;
        }
      }
      return followLink || !Files.isSymbolicLink(absolute)
          ? whole(absolute, state)
          : whole(parent, state).resolve(name);
    } finally {
      state.unchecked = before;
    }
  }

  private static Path trace(Path absolute, List<Path> links) {
    try {
      Path real = absolute.toRealPath();
      // A real path has no link in it.
      Path unused = real.equals(absolute) ? real : step(absolute, links);
      return real;
    } catch (IOException notThere) {
      return step(absolute, links);
    }
  }

  private static Path whole(Path absolute, Callers.State state) {
    try {
      return absolute.toRealPath();
    } catch (IOException notThere) {
      state.missesExpected = LOOKS_PER_MISS;
      return step(absolute, new ArrayList<>());
    }
  }

  private static boolean isLink(Path entry, Callers.State state) {
    try {
      state.missesExpected--;
      return Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS)
          .isSymbolicLink();
    } catch (IOException notThere) {
      state.missesExpected = LOOKS_PER_MISS;
      return false;
    }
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
      if (real.equals(TOO_DEEP) || isTooLong(next)) {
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

  private static boolean isTooLong(Path path) {
    String text = path.toString();
    return text.length() * MAX_BYTES_PER_CHAR > MAX_PATH_BYTES
        && text.getBytes(UTF_8).length > MAX_PATH_BYTES;
  }
}
