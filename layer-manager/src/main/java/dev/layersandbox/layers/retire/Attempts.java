package dev.layersandbox.layers.retire;

import dev.layersandbox.layers.policy.Domain;
import dev.layersandbox.layers.retire.Ledger.Step;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the parts of a retirement that may reach the layer's code, on a thread that can be left
 * behind. What fails or hangs is logged and stops nothing. Not thread safe.
 */
final class Attempts {
  private static final long PATIENCE_MILLIS = 2000;

  private final String layer;
  private final Domain domain;
  private final ClassLoader loader;
  private final Consumer<String> warnings;
  private final Queue<Attempt> waiting = new ConcurrentLinkedQueue<>();

  Attempts(String layer, Domain domain, ClassLoader loader, Consumer<String> warnings) {
    this.warnings = warnings;
    this.layer = layer;
    this.domain = domain;
    this.loader = loader;
  }

  interface Work {
    void run() throws Exception;
  }

  /** Queues work that runs within the layer's policy. The action completes "could not ...". */
  void add(String action, Work work) {
    addAsHost(
        action,
        () ->
            domain.call(
                () -> {
                  work.run();
                  return true;
                }));
  }

  /** For work that takes a right which the layer may lack. The layer's own frames still count. */
  void addAsHost(String action, Work work) {
    waiting.add(new Attempt(action, work));
  }

  /** Queues the undoing of a step's entries. */
  void addAll(Ledger ledger, Step step) {
    ledger.drain(step, (kind, parts) -> add(kind.action, () -> kind.undo.run(ledger, parts)));
  }

  /** Runs work that cannot reach the layer's code, at once. */
  void now(String action, Work work) {
    try {
      work.run();
    } catch (Exception | LinkageError e) {
      warn("could not " + action + ": " + e);
    }
  }

  /** Returns once all that is queued has run or has been given up, and says if there was any. */
  boolean runAll() {
    boolean any = !waiting.isEmpty();
    while (!waiting.isEmpty()) {
      Worker worker = new Worker();
      worker.start();
      Attempt seen;
      do {
        seen = worker.current;
        await(List.of(worker), PATIENCE_MILLIS);
      } while (worker.isAlive() && (seen == null || seen != worker.current));
      if (seen != null && worker.isAlive()) {
        worker.abandoned = true;
        worker.interrupt();
        warn("gave up waiting to " + seen.action);
      }
      worker.failures.forEach(this::warn);
    }
    return any;
  }

  /** Waits for threads to end, even if interrupted: retirement is not left half done. */
  static void await(Collection<? extends Thread> threads, long millis) {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    boolean interrupted = Thread.interrupted();
    for (Thread thread : threads) {
      // Not join, which takes the thread's monitor: the layer may hold that for ever.
      for (long pause = 20_000;
          thread.isAlive() && System.nanoTime() - deadline < 0;
          pause = Math.min(2 * pause, 10_000_000)) {
        LockSupport.parkNanos(pause);
        interrupted |= Thread.interrupted();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Only text is logged: an exception would keep the layer's classes alive in a log's buffer. */
  void warn(String message) {
    warnings.accept("retiring layer \"" + layer + "\": " + message);
  }

  private static final class Attempt {
    final String action;
    final Work work;

    Attempt(String action, Work work) {
      this.action = action;
      this.work = work;
    }
  }

  private final class Worker extends Thread {
    final Queue<String> failures = new ConcurrentLinkedQueue<>();
    volatile @Nullable Attempt current;
    volatile boolean abandoned;

    Worker() {
      super(null, null, "sandbox: undoing " + layer, 0, false);
      setDaemon(true);
    }

    @Override
    public void run() {
      for (Attempt next; !abandoned && (next = waiting.poll()) != null; ) {
        current = next;
        boolean unused = Thread.interrupted();
        setContextClassLoader(loader);
        try {
          next.work.run();
        } catch (Throwable e) {
          failures.add("could not " + next.action + ": " + describe(e));
        }
      }
    }

    private String describe(Throwable failure) {
      try {
        return domain.call(failure::toString);
      } catch (Throwable unprintable) {
        return failure.getClass().getName();
      }
    }
  }
}
