package dev.layersandbox.layers.jvm;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One execution of a hooked method. Primitives are boxed. */
@SuppressWarnings({
  "unchecked",
  "TypeParameterUnusedInFormals"
}) // The row's signature gives the types.
public final class Call {
  /** Lets the hooked method run. */
  public static final Object PROCEED = new Object();

  static final int RECEIVER = 0;
  static final int RESULT = 1;
  static final int FIELDS = 2;

  private final @Nullable Object[] values;
  private final int firstArgument;

  Call(@Nullable Object[] values, int fieldCount) {
    this.values = values;
    this.firstArgument = FIELDS + fieldCount;
  }

  /** Not for a static method, or the start of a constructor. */
  public <T> T receiver() {
    return (T) Objects.requireNonNull(values[RECEIVER]);
  }

  public <T> T field(int index) {
    return (T) Objects.requireNonNull(values[FIELDS + index]);
  }

  public int argumentCount() {
    return values.length - firstArgument;
  }

  /** A null argument throws here what the JDK would throw a moment later. */
  public <T> T argument(int index) {
    return (T) Objects.requireNonNull(values[firstArgument + index]);
  }

  public <T> @Nullable T optional(int index) {
    return (T) values[firstArgument + index];
  }

  /** The method then gets this value, so that what was judged is what is used. */
  public <T> T replace(int index, T value) {
    values[firstArgument + index] = value;
    return value;
  }

  public <T> @Nullable T result() {
    return (T) values[RESULT];
  }

  public void replaceResult(@Nullable Object value) {
    values[RESULT] = value;
  }
}
