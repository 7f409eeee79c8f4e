package dev.layersandbox.repository;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A plain directory of jars and exploded modules. Reads a jar again only when it has changed. */
final class JarDirectory {
  private static final String[] UNIX_STAMP = {"size", "lastModifiedTime", "dev", "ino", "ctime"};
  private static final String[] OTHER_STAMP = {"size", "lastModifiedTime", "creationTime"};

  private final Path directory;
  private Map<String, Artifact> jarsByStamp = new HashMap<>();

  JarDirectory(Path directory) {
    this.directory = directory;
  }

  synchronized Listing list() {
    Listing listing = new Listing();
    Map<String, Artifact> current = new HashMap<>();
    for (Path file : children(directory)) {
      try {
        if (Files.isRegularFile(file.resolve("module-info.class"))) {
          listing.add(Artifact.read(file));
        } else if (file.toString().toLowerCase(Locale.ROOT).endsWith(".jar")) {
          String stamp = stamp(file);
          Artifact known = jarsByStamp.get(stamp);
          Artifact artifact = known != null ? known : Artifact.read(file);
          current.put(stamp, artifact);
          listing.add(artifact);
        }
      } catch (RepositoryException e) {
        listing.unreadable.add(e);
      }
    }
    jarsByStamp = current;
    return listing;
  }

  /** Returns what a directory holds, sorted and without hidden files; nothing if it is missing. */
  static List<Path> children(Path directory) {
    List<Path> children = new ArrayList<>();
    if (Files.isDirectory(directory)) {
      try (DirectoryStream<Path> stream = Files.newDirectoryStream(directory)) {
        for (Path child : stream) {
          if (!String.valueOf(child.getFileName()).startsWith(".")) {
            children.add(child);
          }
        }
      } catch (NoSuchFileException removedMeanwhile) {
        // Then it holds nothing.
      } catch (IOException e) {
        throw new RepositoryException(directory + " cannot be listed (" + e + ")", e);
      }
    }
    Collections.sort(children);
    return children;
  }

  /** Changes whenever the file does. Builds fix a jar's time, but cannot fix its change time. */
  static String stamp(Path file) {
    boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
    try {
      String[] keys = unix ? UNIX_STAMP : OTHER_STAMP;
      Map<String, Object> values =
          Files.readAttributes(file, (unix ? "unix:" : "") + String.join(",", keys));
      StringBuilder stamp = new StringBuilder(file.toString());
      for (String key : keys) {
        Object value = values.get(key);
        stamp
            .append(' ')
            .append(
                value instanceof FileTime ? ((FileTime) value).to(TimeUnit.NANOSECONDS) : value);
      }
      return stamp.toString();
    } catch (IOException e) {
      throw new RepositoryException(file + " cannot be read (" + e + ")", e);
    }
  }

  /**
   * Whether the next change is sure to change the stamp. File systems count time in ticks, of two
   * seconds at worst, and a second write in the same tick leaves no trace.
   */
  static boolean isSettled(Path file) throws IOException {
    boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
    FileTime changed =
        (FileTime) Files.getAttribute(file, unix ? "unix:ctime" : "lastModifiedTime");
    long tickMillis = changed.to(TimeUnit.NANOSECONDS) % 1_000_000_000 == 0 ? 2000 : 20;
    return Math.abs(System.currentTimeMillis() - changed.toMillis()) > tickMillis;
  }
}
