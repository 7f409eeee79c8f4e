package dev.layersandbox.layers.spec;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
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
    arrived.removeIf(found -> take(gone, found, LockChange::content) != null);
    for (Function<LockedArtifact, String> likeness :
        List.<Function<LockedArtifact, String>>of(LockedArtifact::file, LockedArtifact::name)) {
      for (Iterator<LockedArtifact> rest = arrived.iterator(); rest.hasNext(); ) {
        LockedArtifact found = rest.next();
        LockedArtifact locked = take(gone, found, likeness);
        if (locked != null) {
          changes.add(new LockChange(Kind.CHANGED, locked, found));
          rest.remove();
        }
      }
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
    List<LockedArtifact> unmatched = new ArrayList<>(other);
    List<LockedArtifact> common = new ArrayList<>(own);
    common.removeIf(artifact -> take(unmatched, artifact, LockChange::content) == null);
    return common;
  }

  private static @Nullable LockedArtifact take(
      List<LockedArtifact> from, LockedArtifact like, Function<LockedArtifact, String> key) {
    String wanted = key.apply(like);
    for (int i = 0; i < from.size(); i++) {
      if (key.apply(from.get(i)).equals(wanted)) {
        return from.remove(i);
      }
    }
    return null;
  }

  /** Whether the artifact is as it was, and the archive around it is not. */
  public boolean isOfArchiveOnly() {
    return locked != null && found != null && locked.sha256().equals(found.sha256());
  }
}
