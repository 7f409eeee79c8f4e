package dev.layersandbox.layers.retire;

import java.util.TimerTask;

/** Reaches a {@link java.util.Timer} through its thread, which outlives it while it has tasks. */
final class Timers {
  private static final int CANCELLED = 3;

  private Timers() {}

  static boolean isTimer(Thread thread) {
    return Internals.isA(thread, "java.util.TimerThread");
  }

  static void cancel(Thread timer) {
    Object queue = Internals.get(timer, "queue");
    synchronized (queue) {
      Internals.set(timer, "newTasksMayBeScheduled", false);
      Internals.run(queue, "clear");
      queue.notifyAll();
    }
  }

  /** Takes a layer's tasks from a timer that is someone else's. */
  static void removeTasks(Thread timer, Ledger layer) {
    Object queue = Internals.get(timer, "queue");
    synchronized (queue) {
      TimerTask[] heap = Internals.get(queue, "queue");
      boolean removed = false;
      for (int i = Internals.<Integer>get(queue, "size"); i > 0; i--) {
        if (layer.defines(heap[i])) {
          Internals.set(heap[i], "state", CANCELLED);
          Internals.run(queue, "quickRemove", i);
          removed = true;
        }
      }
      if (removed) {
        Internals.run(queue, "heapify");
        queue.notifyAll();
      }
    }
  }
}
