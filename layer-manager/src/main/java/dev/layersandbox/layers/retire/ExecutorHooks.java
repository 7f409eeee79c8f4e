package dev.layersandbox.layers.retire;

import static dev.layersandbox.layers.jvm.Hook.on;
import static dev.layersandbox.layers.retire.Recording.quietly;

import dev.layersandbox.layers.jvm.Hook;
import dev.layersandbox.layers.retire.Ledger.Kind;
import dev.layersandbox.layers.retire.Ledger.Step;
import java.lang.reflect.Field;
import java.util.List;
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

  private static final Kind EXECUTOR =
      new Kind(
          Step.WORK,
          "shut down an executor",
          (owner, parts) -> shutDown((ExecutorService) parts[0], owner));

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
    boolean isDelayed = Internals.isA(task, CONCURRENT + "CompletableFuture$TaskSubmitter");
    Ledger owner =
        Owners.definerOf(task != null && isDelayed ? Internals.optional(task, "action") : task);
    if (owner != null && future != null && Owners.MADE.get(pool) != owner) {
      owner.record(TASK, future, pool);
    }
  }

  private static void cancel(Future<?> task, Object pool) {
    task.cancel(false);
    if (pool instanceof ThreadPoolExecutor) {
      ((ThreadPoolExecutor) pool).remove((Runnable) task);
    }
  }

  private static void shutDown(ExecutorService executor, Ledger owner) throws Exception {
    boolean isPerTask = Internals.isA(executor, CONCURRENT + "ThreadPerTaskExecutor");
    if (executor instanceof ThreadPoolExecutor
        || executor instanceof ForkJoinPool
        || isPerTask
        || hasOwnThread(executor, owner)) {
      for (Runnable neverRun : executor.shutdownNow()) {
        if (neverRun instanceof Future) {
          ((Future<?>) neverRun).cancel(false);
        }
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
