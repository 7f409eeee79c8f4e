package dev.layersandbox.layers.policy;

import dev.layersandbox.layers.policy.FileRequest.Use;
import dev.layersandbox.layers.spec.Right;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Shortens the files that a layer used into a few grants. Not thread safe. */
final class LearnedPaths {
  /** With this many entries of one directory, the directory is granted. */
  private static final int MANY = 4;

  /** Looking for files that are not there says little about the rest of the directory. */
  private static final int MANY_MISSING = 24;

  private static final Path HOME = RealPaths.follow(Paths.get(System.getProperty("user.home")));
  private static final Path THIS_PROCESS = RealPaths.follow(Paths.get("/proc/self"));

  private final Set<Path> looked = new HashSet<>();
  private final Set<Path> read = new HashSet<>();
  private final Set<Path> written = new HashSet<>();
  private final Set<Path> madeDirectories = new HashSet<>();

  void add(FileRequest request) {
    if (request.use == Use.MAKE_DIRECTORY) {
      (RealPaths.isDirectory(request.real) ? looked : madeDirectories).add(request.real);
    } else {
      (request.use == Use.LOOK ? looked : request.use == Use.READ ? read : written)
          .add(request.real);
    }
  }

  Map<Right, Set<Path>> summarize(Collection<String> notes) {
    Set<Path> writes = new TreeSet<>();
    Set<Path> changed = new HashSet<>(written);
    changed.addAll(madeDirectories);
    for (Path path : changed) {
      // A file that is gone again probably had a random name.
      Path parent = path.getParent();
      boolean gone =
          !Files.exists(path) && parent != null && Files.exists(parent) && !isTooWide(parent);
      writes.add(gone ? parent : path);
    }
    writes = shorten(writes, "write", notes);

    Set<Path> reads = new TreeSet<>(read);
    Set<Path> all = new TreeSet<>(looked);
    all.addAll(read);
    all.addAll(writes);
    Set<Path> ancestors = new HashSet<>();
    for (Path path : all) {
      for (Path parent = path.getParent(); parent != null; parent = parent.getParent()) {
        ancestors.add(parent);
      }
    }
    for (Path path : looked) {
      // Asking whether a granted path's ancestors exist is always allowed.
      if (!ancestors.contains(path)) {
        reads.add(path);
      }
    }
    reads.removeIf(new PathSet(writes)::covers);
    return Map.of(Right.READ, shorten(reads, "read", notes), Right.WRITE, writes);
  }

  private static Set<Path> shorten(Set<Path> paths, String verb, Collection<String> notes) {
    Set<Path> current = new TreeSet<>();
    for (Path path : paths) {
      if (isTooWide(path)) {
        notes.add(
            "it asked to "
                + verb
                + " "
                + path
                + " itself, which is left out because a grant covers the whole tree");
      } else {
        current.add(path);
      }
    }
    for (int size = -1; size != current.size(); ) {
      current = outermost(current);
      size = current.size();
      Map<Path, Integer> counts = new HashMap<>();
      for (Path path : current) {
        counts.merge(path.getParent(), Files.exists(path) ? MANY_MISSING / MANY : 1, Integer::sum);
      }
      for (Map.Entry<Path, Integer> directory : counts.entrySet()) {
        // Not /etc or /tmp either, for a few files in them.
        if (directory.getValue() >= MANY_MISSING
            && directory.getKey().getNameCount() > 1
            && !isTooWide(directory.getKey())) {
          current.add(directory.getKey());
        }
      }
    }
    Set<Path> portable = new TreeSet<>();
    for (Path path : current) {
      portable.add(
          path.startsWith(THIS_PROCESS)
              ? Paths.get("/proc/self").resolve(THIS_PROCESS.relativize(path))
              : path);
    }
    return portable;
  }

  private static Set<Path> outermost(Set<Path> paths) {
    Set<Path> kept = new TreeSet<>();
    for (Path path : paths) {
      Path parent = path.getParent();
      while (parent != null && !paths.contains(parent)) {
        parent = parent.getParent();
      }
      if (parent == null) {
        kept.add(path);
      }
    }
    return kept;
  }

  private static boolean isTooWide(Path path) {
    return path.getParent() == null || HOME.startsWith(path);
  }
}
