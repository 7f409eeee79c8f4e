package dev.layersandbox.layers.policy;

import dev.layersandbox.layers.policy.CallerSearch.Question;
import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds who is asking: the layers on the stack down to the first boundary, and the rights that the
 * boundary carries. A boundary is a static initialiser, the start of a task, a call of {@code
 * Rights.own}, or the bottom of the stack, which carries the thread's owner.
 */
final class Callers {
  private static final ThreadLocal<State> STATE = ThreadLocal.withInitial(State::new);

  private static volatile @Nullable StackClasses stackClasses;

  private Callers() {}

  /** What a thread's stack cannot tell. */
  static final class State {
    boolean unchecked;
    Context scope = Context.HOST;
    @Nullable Context workerTask;
    boolean runsHookedWorkerLoop;
    @Nullable Runnable fetchedTask;
    boolean beganUnknownTask;

    // Guesses from the thread's last check. They order the work and never decide anything.
    int framesExpected = Walk.SHORT;
    boolean wasUnlimited;
    int missesExpected;
  }

  /**
   * Makes long walks cheap. That takes some milliseconds, and a JVM with one layer does without:
   * its walks end at the layer's first frame.
   */
  static void prepareForManyLayers() {
    stackClasses = StackClasses.find();
  }

  static State state() {
    return STATE.get();
  }

  /**
   * Runs the enforcement's own use of the JDK, which must never reach guest code, without checks.
   */
  static <T> T unchecked(Supplier<T> work) {
    State state = STATE.get();
    boolean before = state.unchecked;
    state.unchecked = true;
    try {
      return work.get();
    } finally {
      state.unchecked = before;
    }
  }

  static boolean isUnchecked() {
    return STATE.get().unchecked;
  }

  /** Like {@link Boundary#runAs}, for code that may not declare what the task throws. */
  static <T> T runAsUndeclared(Context context, Callable<T> task) {
    try {
      return Boundary.runAs(context, task);
    } catch (Exception e) {
      throw Callers.<RuntimeException>undeclared(e);
    }
  }

  /**
   * Throws anything without declaring it. The result type only lets callers end a branch with it.
   */
  @SuppressWarnings("unchecked")
  static <E extends Throwable> RuntimeException undeclared(Throwable thrown) throws E {
    throw (E) thrown;
  }

  /** Adds a layer to the present callers. */
  static <T> T within(Context layer, Callable<T> task) throws Exception {
    return Enforcement.isActive() && layer.isLimited()
        ? Boundary.runAs(layer.and(context()), task)
        : task.call();
  }

  /** Returns the rights in force. */
  static Context context() {
    return ask(Question.CONTEXT);
  }

  /**
   * Returns the rights in force for a file, a connection or a program. The JDK's set-up does not
   * shed a layer that may change JVM-wide settings, since it could have chosen the resource.
   */
  static Context contextForResource() {
    return ask(Question.RESOURCE);
  }

  /**
   * Returns the innermost layer or host code; or, under the JDK's code alone, the rights in force.
   */
  static Context innermost() {
    return ask(Question.INNERMOST);
  }

  /**
   * Returns the rights for reading a property, a variable or a default. What the JDK reads for
   * itself it reads as the host, since it keeps the value for everyone.
   */
  static Context reader() {
    return isUnchecked() ? Context.HOST : ask(Question.READER);
  }

  private static Context ask(Question question) {
    StackClasses classes = stackClasses;
    Context context = classes == null ? null : CallerSearch.answer(question, classes);
    return context != null ? context : Objects.requireNonNull(CallerSearch.answer(question, null));
  }

  /** Returns the class that called into the sandbox, or null if a boundary comes first. */
  static @Nullable Class<?> direct() {
    @Nullable Class<?>[] found = new Class<?>[1];
    new Walk() {
      @Override
      boolean visit(Class<?> type, @Nullable StackFrame frame) {
        found[0] = Frames.isOwn(type) ? null : type;
        return found[0] == null && type != Boundary.class;
      }
    }.run(stackClasses, Walk.SHORT);
    return found[0];
  }

  /** Returns the stack without the enforcement's own frames. */
  static List<StackFrame> frames() {
    List<StackFrame> frames = new ArrayList<>();
    new Walk() {
      @Override
      boolean visit(Class<?> type, @Nullable StackFrame frame) {
        return Frames.isOwn(type) || frames.add(Objects.requireNonNull(frame));
      }
    }.run(null, 0);
    return frames;
  }
}
