package dev.layersandbox.layers.policy;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds who is asking. It collects the layers on the stack down to the first boundary, and adds the
 * rights that the boundary carries. A boundary is a static initialiser, the start of a task, a call
 * of {@code Rights.own}, or the bottom of the stack, which carries the thread's owner.
 */
final class Callers {
  // Hidden frames count: a method reference has no other frame of its maker.
  private static final StackWalker WALKER =
      StackWalker.getInstance(EnumSet.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES));

  private static final ThreadLocal<State> STATE = ThreadLocal.withInitial(State::new);

  /** JDK methods that, like a static initialiser, set up shared state from the host's settings. */
  private static final Set<String> JDK_SET_UP =
      Set.of(
          "ensureLogManagerInitialized",
          "initializeGlobalHandlers",
          "loadLoggerHandlers",
          "rotate");

  private Callers() {}

  /** What a thread's stack cannot tell. */
  static final class State {
    boolean unchecked;
    Context scope = Context.HOST;
    @Nullable Context workerTask;
    boolean runsHookedWorkerLoop;
    @Nullable Runnable fetchedTask;
    boolean beganUnknownTask;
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

  /** A boundary: the task has these rights, and those of its own frames, whoever calls it. */
  static <T> T runAs(Context context, Callable<T> task) throws Exception {
    State state = STATE.get();
    Context before = state.scope;
    state.scope = context;
    try {
      return task.call();
    } finally {
      state.scope = before;
    }
  }

  /** Like {@link #runAs}, for code that may not declare what the task throws. */
  static <T> T runAsUndeclared(Context context, Callable<T> task) {
    try {
      return runAs(context, task);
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
        ? runAs(layer.and(context()), task)
        : task.call();
  }

  /** Returns the rights in force. */
  static Context context() {
    return walk(frames -> collect(frames, false, false));
  }

  /**
   * Returns the rights in force for a file, a connection or a program. The JDK's set-up does not
   * shed a layer that may change JVM-wide settings, since it could have chosen the resource.
   */
  static Context contextForResource() {
    return walk(frames -> collect(frames, true, false));
  }

  /**
   * Returns the innermost layer or host code; or, under the JDK's code alone, the rights in force.
   */
  static Context innermost() {
    return walk(frames -> collect(frames, false, true));
  }

  private static Context collect(
      Iterator<StackFrame> frames, boolean forResource, boolean innermostOnly) {
    Context found = Context.HOST;
    while (frames.hasNext()) {
      StackFrame frame = frames.next();
      Class<?> type = frame.getDeclaringClass();
      String method = frame.getMethodName();
      if (type == Callers.class && method.equals("runAs")) {
        return found.and(STATE.get().scope);
      }
      if (!Frames.isJdk(type)) {
        found = found.and(Frames.contextOf(type));
        if (method.equals("<clinit>") || (innermostOnly && !Frames.isOwn(type))) {
          return found;
        }
      } else if (method.equals("<clinit>")
          || (JDK_SET_UP.contains(method) && type.getPackageName().equals("java.util.logging"))) {
        return forResource ? found.and(thoseWhoMayChangeJvm(collect(frames, true, false))) : found;
      } else if (type.getName().equals("java.lang.Shutdown")) {
        return found;
      } else if (type.getName().equals("java.lang.VirtualThread")
          && !forResource
          && found.isHost()
          && isScheduling(method)) {
        return found;
      } else if (method.equals("run") && type.getName().equals(TaskHooks.WORKER)) {
        // Not runWorker: JDK 11 misnames a method that was running when its hooks came.
        Context task = STATE.get().workerTask;
        if (task != null) {
          return found.and(task);
        }
      }
    }
    Context owner = Threads.OWNERS.get(Thread.currentThread());
    return owner == null ? found : found.and(owner);
  }

  /** The tasks that put a virtual thread on a carrier are the JDK's, whoever woke the thread. */
  private static boolean isScheduling(String method) {
    return method.contains("ubmitRunContinuation") || method.startsWith("schedule");
  }

  private static Context thoseWhoMayChangeJvm(Context context) {
    for (Domain domain : context.domains) {
      if (domain.mayChangeJvm() && domain.isLimited()) {
        return context;
      }
    }
    return Context.HOST;
  }

  /**
   * Returns the rights for reading a property, a variable or a default. What the JDK reads for
   * itself it reads as the host, since it keeps the value for everyone.
   */
  static Context reader() {
    if (isUnchecked()) {
      return Context.HOST;
    }
    Class<?> direct = direct();
    return direct != null && Frames.readsForItself(direct) ? Context.HOST : context();
  }

  /** Returns the class that chose to call the hooked method, or null if there is none. */
  private static @Nullable Class<?> direct() {
    return walk(
        frames -> {
          boolean pastHook = false;
          while (frames.hasNext()) {
            StackFrame frame = frames.next();
            Class<?> type = frame.getDeclaringClass();
            boolean isHooked = !pastHook && !Frames.isOwn(type);
            pastHook |= isHooked;
            if (type == Callers.class && frame.getMethodName().equals("runAs")) {
              return null;
            }
            if (!isHooked && !Frames.isOwn(type) && !Frames.isGoBetween(type)) {
              return type;
            }
          }
          return null;
        });
  }

  /** Returns the stack without the enforcement's own frames. */
  static List<StackFrame> frames() {
    return walk(
        frames -> {
          List<StackFrame> list = new ArrayList<>();
          frames.forEachRemaining(list::add);
          list.removeIf(frame -> Frames.isOwn(frame.getDeclaringClass()));
          return list;
        });
  }

  static <T extends @Nullable Object> T walk(Function<Iterator<StackFrame>, T> visitor) {
    return unchecked(() -> WALKER.walk(stream -> visitor.apply(stream.iterator())));
  }
}
