package dev.layersandbox.layers.policy;

import static dev.layersandbox.layers.jvm.Hook.on;

import dev.layersandbox.layers.jvm.Call;
import dev.layersandbox.layers.jvm.Hook;
import dev.layersandbox.layers.jvm.WeakIdentityMap;
import java.lang.invoke.MethodHandle;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a task that is given to a JDK executor carry its submitter's rights. Tasks are marked, not
 * wrapped, because pools hand them to queues, comparators and rejection handlers.
 */
final class TaskHooks {
  private static final String POOL = "java.util.concurrent.ThreadPoolExecutor";
  static final String WORKER = POOL + "$Worker";
  private static final String FORK_JOIN = "java.util.concurrent.ForkJoinTask";
  private static final String FUTURE = "java.util.concurrent.CompletableFuture";

  /**
   * Pools, fork-join tasks and scheduled tasks, by who made them. One that is absent is the host's.
   */
  private static final WeakIdentityMap<Context> MAKERS = new WeakIdentityMap<>();

  /** By pool, then by task. */
  private static final WeakIdentityMap<WeakIdentityMap<Queued>> QUEUED = new WeakIdentityMap<>();

  private TaskHooks() {}

  /**
   * One object may be queued several times at once, and then has the limits of all who queued it.
   */
  private static final class Queued {
    final Context context;
    final int times;

    Queued(Context context, int times) {
      this.context = context;
      this.times = times;
    }
  }

  static List<Hook> table() {
    MethodHandle exec = Internals.method(FORK_JOIN, "exec");
    MethodHandle tryFire = Internals.method(FUTURE + "$Completion", "tryFire", int.class);
    return List.of(
        // Thread pools.
        on(
                POOL,
                "<init>(int,int,long,TimeUnit,BlockingQueue,ThreadFactory,RejectedExecutionHandler)")
            .after(c -> mark(c.receiver(), Callers.innermost())),
        on(POOL, "addWorker").beforeCall("start", TaskHooks::addWorker),
        on(POOL, "execute").before(c -> queue(c.receiver(), c.argument(0), Callers.context())),
        on(POOL, "reject").fields("handler").before(TaskHooks::rejected),
        on(POOL, "remove").insteadOfCall("remove", TaskHooks::remove),
        on("java.util.concurrent.ScheduledThreadPoolExecutor", "delayedExecute")
            .before(TaskHooks::schedule),
        on(POOL, "runWorker")
            .beforeCall("beforeExecute", c -> begin(c.receiver(), c.argument(2), true)),
        // A worker that started before the hooks still runs the old loop, but calls these.
        on(POOL, "getTask").after(TaskHooks::fetched),
        on(WORKER, "lock").fields("this$0").before(c -> lockInOldLoop(c.field(0))),
        on(POOL, "beforeExecute").before(TaskHooks::beginInOldLoop),
        on("java.util.concurrent.ThreadPerTaskExecutor", "start(Thread)")
            .since(21)
            .before(c -> Threads.give(c.argument(0), Callers.context())),

        // Fork-join tasks, which include every stage of a CompletableFuture.
        on(FORK_JOIN, "<init> readObject").after(c -> mark(c.receiver(), Callers.context())),
        on(FORK_JOIN, "doExec")
            .insteadOfCall(
                "exec", c -> run(c.argument(0), () -> Internals.invoke(exec, c.argument(0)))),
        on(FUTURE, "postComplete").insteadOfCall("tryFire", c -> fire(tryFire, c)),
        on(FUTURE + "$Completion", "run").insteadOfCall("tryFire", c -> fire(tryFire, c)),
        on(FUTURE + "$AsyncSupply", "run")
            .insteadOfCall("get", c -> run(c.receiver(), c.<Supplier<?>>argument(0)::get)),
        on(FUTURE + "$AsyncRun", "run")
            .insteadOfCall(
                "run", c -> run(c.receiver(), Executors.callable(c.<Runnable>argument(0)))));
  }

  private static void mark(Object made, Context maker) {
    if (!maker.isHost()) {
      MAKERS.put(made, maker);
    }
  }

  private static Context maker(Object made) {
    Context maker = MAKERS.get(made);
    return maker == null ? Context.HOST : maker;
  }

  private static @Nullable Object run(Object task, Callable<?> body) {
    return Callers.runAsUndeclared(maker(task), body);
  }

  private static @Nullable Object fire(MethodHandle tryFire, Call call) {
    return run(
        call.argument(0), () -> Internals.invoke(tryFire, call.argument(0), call.argument(1)));
  }

  /** Between tasks a worker is its pool's, not the layer's whose task made the pool grow. */
  private static void addWorker(Call call) {
    Thread worker = call.argument(call.argumentCount() - 1);
    if (!worker.isAlive()) {
      Threads.OWNERS.putIfAbsent(worker, maker(call.receiver()));
    }
  }

  private static WeakIdentityMap<Queued> queued(Object pool) {
    WeakIdentityMap<Queued> tasks = QUEUED.get(pool);
    if (tasks == null) {
      QUEUED.putIfAbsent(pool, new WeakIdentityMap<>());
    }
    return tasks == null ? queued(pool) : tasks;
  }

  /** A periodic task is queued again without its submitter, who is therefore remembered. */
  private static void schedule(Call call) {
    Context submitter = Callers.context();
    MAKERS.put(call.argument(0), submitter);
    queue(call.receiver(), call.argument(0), submitter);
  }

  /** Any handler but the JDK's may put the task into the queue after all. */
  private static void rejected(Call call) {
    if (call.field(0).getClass().getClassLoader() == null) {
      take(call.receiver(), call.argument(0));
    }
  }

  private static Object remove(Call call) {
    boolean removed = call.<Collection<?>>argument(0).remove(call.optional(1));
    if (removed) {
      take(call.receiver(), call.argument(1));
    }
    return removed;
  }

  private static void queue(Object pool, Runnable task, Context submitter) {
    queued(pool)
        .update(
            task,
            old ->
                old == null
                    ? new Queued(submitter, 1)
                    : new Queued(old.context.and(submitter), old.times + 1));
  }

  private static @Nullable Context take(Object pool, Runnable task) {
    Context[] taken = new Context[1];
    queued(pool)
        .update(
            task,
            old -> {
              taken[0] = old == null ? null : old.context;
              return old == null || old.times == 1 ? null : new Queued(old.context, old.times - 1);
            });
    return taken[0];
  }

  /** A task that was put straight into the queue has the rights of the pool's maker. */
  private static void begin(Object pool, Runnable task, boolean inHookedLoop) {
    Context context = take(pool, task);
    if (context == null) {
      context = MAKERS.get(task);
    }
    Callers.State state = Callers.state();
    state.workerTask = context == null ? maker(pool) : context;
    state.runsHookedWorkerLoop = inHookedLoop;
    state.beganUnknownTask = false;
  }

  private static void fetched(Call call) {
    Callers.State state = Callers.state();
    if (!state.runsHookedWorkerLoop) {
      state.fetchedTask = call.result();
    }
  }

  /**
   * The task that a worker was waiting for when the hooks came is not known here. Unless {@code
   * beforeExecute} tells, which a subclass need not call, it has the limits of all that are queued.
   */
  private static void lockInOldLoop(Object pool) {
    Callers.State state = Callers.state();
    Runnable task = state.fetchedTask;
    state.fetchedTask = null;
    state.beganUnknownTask = task == null && !state.runsHookedWorkerLoop;
    if (task != null) {
      begin(pool, task, false);
    } else if (state.beganUnknownTask) {
      Context limits = Context.HOST;
      for (Queued each : queued(pool).values()) {
        limits = limits.and(each.context);
      }
      state.workerTask = limits;
    }
  }

  private static void beginInOldLoop(Call call) {
    // A guest's subclass could call this from within a task, to pick up other rights.
    if (Callers.state().beganUnknownTask && Frames.contextOf(call.receiver().getClass()).isHost()) {
      begin(call.receiver(), call.argument(1), false);
    }
  }
}
