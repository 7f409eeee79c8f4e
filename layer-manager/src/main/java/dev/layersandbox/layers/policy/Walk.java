package dev.layersandbox.layers.policy;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.EnumSet;
import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pass over the current thread's stack, from the innermost frame. */
abstract class Walk implements Function<Stream<StackFrame>, Object>, Consumer<StackFrame> {
  /** So many frames reach past a hook and the JDK to their caller, as a rule. */
  static final int SHORT = 24;

  // Hidden frames count: a method reference has no other frame of its maker.
  static final StackWalker WITH_METHODS = StackWalker.getInstance(options(), SHORT);

  private boolean hasMethods;
  private boolean wantsMore = true;

  static EnumSet<Option> options() {
    return EnumSet.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES);
  }

  /**
   * Returns whether to go on.
   *
   * @param frame null if only classes are read
   */
  abstract boolean visit(Class<?> type, @Nullable StackFrame frame);

  /**
   * Starts the pass.
   *
   * @param classes null to read the frames with their methods
   * @param expected about how many frames will be visited
   */
  final void run(@Nullable StackClasses classes, int expected) {
    hasMethods = classes == null;
    Callers.State state = Callers.state();
    boolean before = state.unchecked;
    state.unchecked = true;
    try {
      if (classes == null) {
        Object unused = WITH_METHODS.walk(this);
      } else {
        classes.read(this, expected);
      }
    } finally {
      state.unchecked = before;
    }
  }

  @Override
  public final Object apply(Stream<StackFrame> stream) {
    Spliterator<StackFrame> frames = stream.spliterator();
    while (wantsMore && frames.tryAdvance(this)) {}
    return this;
  }

  @Override
  public final void accept(StackFrame frame) {
    wantsMore = visit(frame.getDeclaringClass(), hasMethods ? frame : null);
  }
}
