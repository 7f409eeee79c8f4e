package dev.layersandbox.layers.policy;

import dev.layersandbox.layers.policy.FileRequest.Use;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Files that decide the next run, and that no limited layer may therefore change. An instance is
 * one deployment's share of them, and counts from {@link #enable} until {@link #close}.
 */
public final class Protection implements AutoCloseable {
  private static final Map<Path, Integer> TREES = new ConcurrentHashMap<>();
  private static final Map<Path, Integer> JAR_DIRECTORIES = new ConcurrentHashMap<>();
  private static final Map<Path, Integer> WAYS = new ConcurrentHashMap<>();

  private final List<Path> trees = new ArrayList<>();
  private final List<Path> jarDirectories = new ArrayList<>();
  private final List<Path> landmarks = new ArrayList<>();
  private boolean enabled;

  /**
   * Neither list needs to exist yet. In a jar directory only what would be taken for a module is
   * protected.
   */
  public Protection(Iterable<Path> trees, Iterable<Path> jarDirectories) {
    Context caller = Enforcement.isActive() ? Callers.context() : Context.HOST;
    add(trees, this.trees, caller);
    add(jarDirectories, this.jarDirectories, caller);
  }

  /** A guest protects only what it could change, or it could take away other layers' grants. */
  private void add(Iterable<Path> paths, List<Path> kept, Context caller) {
    for (Path given : paths) {
      Path path = RealPaths.local(given);
      if (!caller.isLimited() || Guard.permits(new FileRequest(Use.WRITE, path, true))) {
        kept.add(RealPaths.follow(path, landmarks));
      }
    }
  }

  /** Returns the protected tree, of this share or of any in force, that holds all of a path. */
  public @Nullable Path treeAround(Path path) {
    Path real = RealPaths.follow(path);
    for (Path next = real; next != null; next = next.getParent()) {
      Path parent = next.getParent();
      boolean amongJars =
          parent != null
              && (JAR_DIRECTORIES.containsKey(parent) || jarDirectories.contains(parent));
      if (TREES.containsKey(next)
          || trees.contains(next)
          || (amongJars && isModule(next, real, Use.WRITE))) {
        return next;
      }
    }
    return null;
  }

  public synchronized void enable() {
    count(true);
  }

  @Override
  public synchronized void close() {
    count(false);
  }

  private void count(boolean on) {
    if (enabled == on) {
      return;
    }
    enabled = on;
    trees.forEach(path -> count(TREES, path, on));
    jarDirectories.forEach(path -> count(JAR_DIRECTORIES, path, on));
    for (Path landmark : landmarks) {
      for (Path path = landmark; path != null; path = path.getParent()) {
        count(WAYS, path, on);
      }
    }
  }

  private static void count(Map<Path, Integer> counts, Path path, boolean up) {
    counts.merge(path, up ? 1 : -1, (old, change) -> old + change == 0 ? null : old + change);
  }

  static boolean covers(Path real, Use use) {
    boolean reshapes = use.compareTo(Use.DELETE) >= 0;
    if (PrivateFiles.has(real)
        || (reshapes && (WAYS.containsKey(real) || TempDirectory.PARENT.startsWith(real)))) {
      return true;
    }
    for (Path path = real; path != null; path = path.getParent()) {
      Path parent = path.getParent();
      if (TREES.containsKey(path)
          || (parent != null && JAR_DIRECTORIES.containsKey(parent) && isModule(path, real, use))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether a child of a jar directory is, or would become, something that is loaded from there.
   */
  private static boolean isModule(Path child, Path real, Use use) {
    String name = String.valueOf(child.getFileName()).toLowerCase(Locale.ROOT);
    Path descriptor = child.resolve("module-info.class");
    return name.endsWith(".jar")
        || name.equals("sandbox-store")
        || ((use == Use.PLANT || use == Use.PLANT_DIRECTORY) && child.equals(real))
        || descriptor.toString().equalsIgnoreCase(real.toString())
        || Callers.unchecked(() -> Files.exists(descriptor));
  }
}
