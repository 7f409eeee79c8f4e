package dev.layersandbox.layers.retire;

import static dev.layersandbox.layers.retire.ThreadHooks.THREAD;
import static java.util.stream.Collectors.joining;

import dev.layersandbox.layers.retire.Ledger.Step;
import java.util.ArrayList;
import java.util.List;

/** Ends a layer's activity, from the gentlest means to the hardest. */
final class Stopping {
  private static final long BEFORE_CLOSING_MILLIS = 100;
  private static final int ROUNDS = 20;

  /** For so long a thread may clean up after one interrupt, undisturbed by more. */
  private static final int ROUNDS_TO_CLEAN_UP = 10;

  private Stopping() {}

  /** Returns the threads that are still running. */
  static List<Thread> stop(Ledger layer, Attempts attempts, long hooksMillis) {
    List<Thread> hooks = new ArrayList<>();
    layer.drain(
        Step.SHUTDOWN_HOOKS,
        (kind, parts) -> {
          hooks.add((Thread) parts[0]);
          attempts.add(kind.action, () -> kind.undo.run(layer, parts));
        });
    attempts.runAll();
    Attempts.await(hooks, hooksMillis);

    // Each round sees what the threads started or opened while they were being stopped.
    List<Thread> running = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      attempts.addAll(layer, Step.WORK);
      running.removeIf(thread -> !thread.isAlive());
      if (round >= ROUNDS_TO_CLEAN_UP) {
        running.forEach(thread -> interrupt(thread, layer, attempts));
      }
      layer.drain(
          Step.THREADS,
          (kind, parts) -> {
            Thread thread = (Thread) parts[0];
            if (thread.isAlive() && thread != Thread.currentThread()) {
              running.add(thread);
              interrupt(thread, layer, attempts);
            }
          });
      boolean wasIdle = !attempts.runAll() && running.isEmpty();
      Attempts.await(running, BEFORE_CLOSING_MILLIS);
      attempts.addAll(layer, Step.RESOURCES);
      if (!attempts.runAll() && wasIdle) {
        break;
      }
    }
    attempts.now("cancel its tasks on others' timers", () -> removeTimerTasks(layer));
    running.removeIf(thread -> !thread.isAlive());
    if (!running.isEmpty()) {
      attempts.warn(
          "these threads did not end when interrupted: "
              + running.stream().map(Thread::getName).collect(joining(", ")));
    }
    return running;
  }

  private static void interrupt(Thread thread, Ledger layer, Attempts attempts) {
    attempts.add(THREAD.action, () -> THREAD.undo.run(layer, new Object[] {thread}));
  }

  private static void removeTimerTasks(Ledger layer) {
    for (Thread thread : ThreadLinks.platformThreads()) {
      if (Timers.isTimer(thread)) {
        Timers.removeTasks(thread, layer);
      }
    }
  }
}
