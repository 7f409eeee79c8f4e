package dev.layersandbox.layers.retire;

import static dev.layersandbox.layers.jvm.Hook.on;
import static dev.layersandbox.layers.retire.Recording.quietly;

import dev.layersandbox.layers.jvm.Call;
import dev.layersandbox.layers.jvm.Hook;
import dev.layersandbox.layers.jvm.WeakIdentityMap;
import dev.layersandbox.layers.retire.Ledger.Kind;
import dev.layersandbox.layers.retire.Ledger.Step;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A value of the JVM, or of each object of some class, that is put back when its setter retires.
 */
final class Setting {
  private static final ThreadLocal<@Nullable Boolean> RESTORING = new ThreadLocal<>();

  private final Function<Object, @Nullable Object> reader;
  private final BiConsumer<Object, @Nullable Object> writer;
  private final Kind kind;
  private final WeakIdentityMap<History> histories = new WeakIdentityMap<>();

  @SuppressWarnings("ThreadLocalUsage") // Settings last as long as the JVM.
  private final ThreadLocal<@Nullable Object> replaced = new ThreadLocal<>();

  /** Both functions take the holder: the object, or for a static setting the class. */
  Setting(
      String name,
      Function<Object, @Nullable Object> reader,
      BiConsumer<Object, @Nullable Object> writer) {
    this.reader = reader;
    this.writer = writer;
    kind = new Kind(Step.REGISTRATIONS, "restore " + name, (layer, parts) -> undo(layer, parts[0]));
  }

  /** The writer sets the field, since some setters work once and some refuse null. */
  static Setting ofField(String name, String field) {
    return new Setting(
        name,
        holder -> Internals.optional(holder, field),
        (holder, value) -> Internals.set(holder, field, value));
  }

  /**
   * Returns the hooks for the setters. The holder is null for a call that is about something else.
   * The change is noted only once it has happened, since the policy may refuse it.
   */
  List<Hook> setBy(String className, String methods, Function<Call, @Nullable Object> holder) {
    return List.of(
        on(className, methods)
            .before(
                quietly(
                    call -> {
                      Object target = holder.apply(call);
                      replaced.set(target == null ? null : read(target));
                    })),
        on(className, methods)
            .after(
                quietly(
                    call -> {
                      Object target = holder.apply(call);
                      Object before = replaced.get();
                      replaced.remove();
                      if (target != null) {
                        changed(target, before, read(target), className);
                      }
                    })));
  }

  void changed(Object holder, @Nullable Object before, @Nullable Object after, String... plumbing) {
    if (RESTORING.get() != null) {
      return;
    }
    History history = histories.get(holder);
    Ledger owner = Owners.caller(holder, plumbing);
    if (owner == null) {
      owner = Owners.definerOf(after);
      if (history != null && owner == null) {
        history.changedByHost(after);
      } else if (history != null && history.explains(after)) {
        // The host puts back a layer's value that it had set aside.
        return;
      }
    }
    if (owner != null && !owner.closed && !owner.defines(holder)) {
      histories.putIfAbsent(holder, new History());
      Objects.requireNonNull(histories.get(holder)).changedBy(owner, before, after);
      owner.record(kind, holder);
    }
  }

  private @Nullable Object read(Object holder) {
    Object value = reader.apply(holder);
    // Values are compared by identity, and reflection may box anew.
    return value instanceof Boolean ? (Object) Boolean.valueOf((boolean) value) : value;
  }

  private void undo(Ledger layer, Object holder) {
    Object earlier = Objects.requireNonNull(histories.get(holder)).undo(layer, read(holder));
    if (earlier != History.KEEP) {
      RESTORING.set(true);
      try {
        writer.accept(holder, earlier);
      } finally {
        RESTORING.remove();
      }
    }
  }
}
