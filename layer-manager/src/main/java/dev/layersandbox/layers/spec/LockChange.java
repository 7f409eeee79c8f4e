package dev.layersandbox.layers.spec;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One way in which a loader's artifacts differ from its lock. Immutable. */
public final class LockChange {
  /** What happened to the artifact. */
  public enum Kind {
    ADDED,
    REMOVED,
    CHANGED,
    /** It is searched where another one was. */
    MOVED
  }

  public final Kind kind;
  public final @Nullable LockedArtifact locked;
  public final @Nullable LockedArtifact found;

  private LockChange(Kind kind, @Nullable LockedArtifact locked, @Nullable LockedArtifact found) {
    this.kind = kind;
    this.locked = locked;
    this.found = found;
  }

  /**
   * Artifacts are told by their bytes. A jar's name, and whether it is a module, can depend on the
   * JDK, because its descriptor may be for later releases only.
   */
  public static List<LockChange> between(LockedLoader before, LockedLoader now) {
    List<LockedArtifact> gone = before.artifacts();
    List<LockedArtifact> arrived = now.artifacts();
    List<LockChange> changes = new ArrayList<>();
    pair(gone, arrived, LockChange::content, (locked, found) -> {});
    for (Function<LockedArtifact, String> likeness :
        List.<Function<LockedArtifact, String>>of(LockedArtifact::file, LockedArtifact::name)) {
      pair(
          gone,
          arrived,
          likeness,
          (locked, found) -> changes.add(new LockChange(Kind.CHANGED, locked, found)));
    }
    gone.forEach(locked -> changes.add(new LockChange(Kind.REMOVED, locked, null)));
    arrived.forEach(found -> changes.add(new LockChange(Kind.ADDED, null, found)));
    List<LockedArtifact> oldOrder = common(before.classPath, now.classPath);
    List<LockedArtifact> newOrder = common(now.classPath, before.classPath);
    for (int i = 0; i < oldOrder.size(); i++) {
      if (!content(oldOrder.get(i)).equals(content(newOrder.get(i)))) {
        changes.add(new LockChange(Kind.MOVED, oldOrder.get(i), newOrder.get(i)));
        break;
      }
    }
    return changes;
  }

  private static String content(LockedArtifact artifact) {
    return artifact.sha256() + artifact.archiveSha256();
  }

  private static List<LockedArtifact> common(List<LockedArtifact> own, List<LockedArtifact> other) {
    List<LockedArtifact> common = new ArrayList<>();
    pair(
        new ArrayList<>(other),
        new ArrayList<>(own),
        LockChange::content,
        (theirs, ours) -> common.add(ours));
    return common;
  }

  /**
   * Pairs each of {@code right} with the first of {@code left} that has its key, and removes both.
   */
  private static void pair(
      List<LockedArtifact> left,
      List<LockedArtifact> right,
      Function<LockedArtifact, String> key,
      BiConsumer<LockedArtifact, LockedArtifact> pairs) {
    Map<String, Queue<LockedArtifact>> waiting = new HashMap<>();
    left.forEach(
        each -> waiting.computeIfAbsent(key.apply(each), first -> new ArrayDeque<>(1)).add(each));
    Set<LockedArtifact> paired = new HashSet<>();
    for (LockedArtifact each : right) {
      Queue<LockedArtifact> alike = waiting.get(key.apply(each));
      if (alike != null && !alike.isEmpty()) {
        paired.addAll(List.of(alike.element(), each));
        pairs.accept(alike.remove(), each);
      }
    }
    left.removeAll(paired);
    right.removeAll(paired);
  }

  /** Whether the artifact is as it was, and the archive around it is not. */
  public boolean isOfArchiveOnly() {
    return locked != null && found != null && locked.sha256().equals(found.sha256());
  }
}
