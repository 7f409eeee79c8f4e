package dev.layersandbox.layers.retire;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The changes that live layers made to one setting, at most one each. Layers may retire in any
 * order, and what the host set later stays. Thread safe.
 */
final class History {
  /** Says that the setting is to stay as it is. */
  static final Object KEEP = new Object();

  private final List<Change> changes = new ArrayList<>(1);

  private static final class Change {
    final Object layer;
    @Nullable Object before;

    // Weak, because a value may refer to the object that has the setting.
    private final @Nullable WeakReference<Object> after;

    Change(Object layer, @Nullable Object before, @Nullable Object after) {
      this.layer = layer;
      this.before = before;
      this.after = after == null ? null : new WeakReference<>(after);
    }

    boolean gave(@Nullable Object value) {
      return after == null ? value == null : value != null && after.get() == value;
    }
  }

  synchronized void changedBy(Object layer, @Nullable Object before, @Nullable Object after) {
    Object found = undo(layer, before);
    // A layer that put back what it found has changed nothing.
    if (found == KEEP || found != after) {
      changes.add(new Change(layer, found == KEEP ? before : found, after));
    }
  }

  /** The host wants this value, even if a layer set it first. */
  synchronized void changedByHost(@Nullable Object after) {
    changes.removeIf(change -> change.gave(after));
  }

  synchronized boolean explains(@Nullable Object value) {
    return changes.stream().anyMatch(change -> change.gave(value));
  }

  /** Forgets a layer's change, and returns the value to go back to, or {@link #KEEP}. */
  synchronized @Nullable Object undo(Object layer, @Nullable Object current) {
    for (int i = 0; i < changes.size(); i++) {
      Change change = changes.get(i);
      if (change.layer == layer) {
        changes.remove(i);
        for (Change later : changes.subList(i, changes.size())) {
          if (change.gave(later.before)) {
            later.before = change.before;
            return KEEP;
          }
        }
        return change.gave(current) ? change.before : KEEP;
      }
    }
    return KEEP;
  }
}
