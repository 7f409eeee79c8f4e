package dev.layersandbox.layers.retire;

import static dev.layersandbox.layers.jvm.Hook.on;
import static dev.layersandbox.layers.retire.Recording.owned;
import static dev.layersandbox.layers.retire.Recording.quietly;

import dev.layersandbox.layers.jvm.Call;
import dev.layersandbox.layers.jvm.Hook;
import dev.layersandbox.layers.retire.Ledger.Kind;
import dev.layersandbox.layers.retire.Ledger.Step;
import java.lang.ref.Cleaner;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Records a layer's executors, and the tasks that it schedules on those of others. */
final class ExecutorHooks {
  private static final String CONCURRENT = "java.util.concurrent.";
  private static final String[] FACTORIES = {
    CONCURRENT + "Executors",
    CONCURRENT + "AbstractExecutorService",
    CONCURRENT + "ThreadPoolExecutor",
    CONCURRENT + "ScheduledThreadPoolExecutor",
    CONCURRENT + "ForkJoinPool",
    CONCURRENT + "ThreadPerTaskExecutor",
    "java.net.http.HttpClient",
    "jdk.internal.net.http.HttpClient"
  };

  /** The JDK's tasks that wrap another, and the field that has it. */
  private static final Map<String, String> WRAPPERS =
      Map.of(
          CONCURRENT + "FutureTask", "callable",
          CONCURRENT + "Executors$RunnableAdapter", "task",
          CONCURRENT + "CompletableFuture$TaskSubmitter", "action",
          CONCURRENT + "CompletableFuture$AsyncRun", "fn",
          CONCURRENT + "CompletableFuture$AsyncSupply", "fn");

  private static final Kind EXECUTOR =
      new Kind(
          Step.WORK,
          "shut down an executor",
          (owner, parts) -> shutDown((ExecutorService) parts[0], owner));

  /** A cleaner holds the pool, and so the layer's thread factory, while the layer holds this. */
  private static final Kind SELF_CLOSING =
      new Kind(
          Step.WORK,
          "shut down an executor",
          (owner, parts) -> Internals.<Cleaner.Cleanable>get(parts[0], "cleanable").clean());

  private static final Kind TASK =
      new Kind(
          Step.WORK,
          "cancel a scheduled task",
          (owner, parts) -> cancel((Future<?>) parts[0], parts[1]));

  private ExecutorHooks() {}

  static List<Hook> table() {
    return List.of(
        on(CONCURRENT + "AbstractExecutorService", "<init>")
            .after(quietly(c -> made(c.receiver()))),
        on(CONCURRENT + "ThreadPerTaskExecutor", "<init>")
            .since(21)
            .after(quietly(c -> made(c.receiver()))),
        on(
                CONCURRENT + "ScheduledThreadPoolExecutor",
                "schedule scheduleAtFixedRate scheduleWithFixedDelay")
            .after(quietly(c -> scheduled(c.receiver(), c.argument(0), c.result()))),
        on(CONCURRENT + "Executors$AutoShutdownDelegatedExecutorService", "<init>")
            .since(21)
            .after(owned(SELF_CLOSING, Call::receiver, FACTORIES)),
        on(CONCURRENT + "ForkJoinPool", "scheduleDelayedTask")
            .since(25)
            .after(quietly(c -> scheduledOnForkJoin(c.receiver(), c.argument(0)))));
  }

  private static void made(ExecutorService executor) {
    Ledger owner = Owners.of(executor, FACTORIES);
    if (owner != null) {
      Owners.MADE.put(executor, owner);
      owner.record(EXECUTOR, executor);
    }
  }

  /** Looks through the wrappers that {@code Executors} returns. */
  static @Nullable Ledger ownerOf(Object executor) {
    return Internals.type(CONCURRENT + "Executors$DelegatedExecutorService").isInstance(executor)
        ? ownerOf(Internals.get(executor, "e"))
        : Owners.MADE.get(executor);
  }

  private static void scheduledOnForkJoin(Object pool, Object future) {
    Object task = Internals.optional(future, "runnable");
    scheduled(pool, task != null ? task : Internals.optional(future, "callable"), future);
  }

  /** Servers schedule a time-out for every request, so the task's class decides, not the stack. */
  private static void scheduled(Object pool, @Nullable Object task, @Nullable Object future) {
    Ledger owner = authorOf(task);
    if (owner != null && future != null && Owners.MADE.get(pool) != owner) {
      owner.record(TASK, future, pool);
    }
  }

  /** Returns the layer whose code a task is, looking through the JDK's wrappers. */
  static @Nullable Ledger authorOf(@Nullable Object task) {
    if (task == null || task.getClass().getClassLoader() != null) {
      return Owners.definerOf(task);
    }
    String field = WRAPPERS.get(task.getClass().getName());
    return field == null ? null : authorOf(Internals.optional(task, field));
  }

  private static void cancel(Future<?> task, Object pool) {
    task.cancel(false);
    if (pool instanceof ThreadPoolExecutor) {
      ((ThreadPoolExecutor) pool).remove((Runnable) task);
    }
  }

  private static void shutDown(ExecutorService executor, Ledger owner) throws Exception {
    boolean isPerTask = Internals.isA(executor, CONCURRENT + "ThreadPerTaskExecutor");
    if (executor instanceof ThreadPoolExecutor || executor instanceof ForkJoinPool || isPerTask) {
      for (Runnable neverRun : executor.shutdownNow()) {
        if (neverRun instanceof Future) {
          ((Future<?>) neverRun).cancel(false);
        }
      }
    } else if (hasOwnThread(executor, owner)) {
      try {
        executor.shutdownNow();
      } catch (UnsupportedOperationException endsByItself) {
        // If it does not, its thread is reported.
      }
    }
    if (isPerTask) {
      // Its threads are not recorded one by one.
      boolean unused = executor.awaitTermination(1, TimeUnit.SECONDS);
    }
  }

  /**
   * Tells an event loop, which ignores interrupts, from a wrapper, which would pass the shutdown on
   * to a pool that may be the host's.
   */
  private static boolean hasOwnThread(Object executor, Ledger owner) throws IllegalAccessException {
    for (Class<?> type = executor.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        Object thread =
            Thread.class.isAssignableFrom(field.getType())
                ? Internals.opened(field).get(executor)
                : null;
        if (thread != null && Owners.MADE.get(thread) == owner) {
          return true;
        }
      }
    }
    return false;
  }
}
