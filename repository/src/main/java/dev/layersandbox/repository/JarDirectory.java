package dev.layersandbox.repository;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A plain directory of jars and exploded modules. Reads a jar again only when it has changed. */
final class JarDirectory {
  private final Path directory;
  private Map<String, Artifact> jarsByStamp = new HashMap<>();

  JarDirectory(Path directory) {
    this.directory = directory;
  }

  synchronized List<Artifact> list(Consumer<RepositoryException> unreadable) {
    List<Artifact> artifacts = new ArrayList<>();
    Map<String, Artifact> current = new HashMap<>();
    for (Path file : children(directory)) {
      try {
        if (Files.isRegularFile(file.resolve("module-info.class"))) {
          artifacts.add(Artifact.read(file));
        } else if (file.toString().toLowerCase(Locale.ROOT).endsWith(".jar")) {
          String stamp = stamp(file);
          Artifact known = jarsByStamp.get(stamp);
          Artifact artifact = known != null ? known : Artifact.read(file);
          current.put(stamp, artifact);
          artifacts.add(artifact);
        }
      } catch (RepositoryException e) {
        unreadable.accept(e);
      }
    }
    jarsByStamp = current;
    return artifacts;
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
      return file
          + " "
          + new TreeMap<>(
              Files.readAttributes(
                  file,
                  unix
                      ? "unix:size,lastModifiedTime,fileKey,ctime"
                      : "size,lastModifiedTime,creationTime"));
    } catch (IOException e) {
      throw new RepositoryException(file + " cannot be read (" + e + ")", e);
    }
  }
}
