package dev.layersandbox.layers.retire;

import static dev.layersandbox.layers.jvm.Hook.on;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.layersandbox.layers.jvm.Hook;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;

/**
 * Ends the threads of a closed layer that swallow interrupts, as many libraries' workers do. Where
 * the layer's own code would get an {@link InterruptedException} it gets an error instead. Unlike
 * {@code Thread.stop}, that happens only where the code expects to be thrown at.
 */
final class Stragglers {
  private static final int ROUNDS = 5;
  private static final long ROUND_MILLIS = 200;
  private static final String[] ANY_JDK_CODE = {""};

  private final Ledger layer;
  private final List<WeakReference<Thread>> known = new ArrayList<>();

  private Stragglers(Ledger layer) {
    this.layer = layer;
  }

  static List<Hook> table() {
    return List.of(
        on("java.lang.InterruptedException", "<init>").after(c -> endIfDue()),
        // A pool would replace each worker that it loses.
        on("java.lang.Thread", "start").before(c -> endIfDue()));
  }

  private static void endIfDue() {
    Ledger owner = Owners.MADE.get(Thread.currentThread());
    if (owner != null && owner.overdue && Owners.caller(null, ANY_JDK_CODE) == owner) {
      throw new Error("This thread's layer is closed");
    }
  }

  /** Gives the threads some more time to end by themselves. Holds none of them meanwhile. */
  static void endAfter(Duration grace, Ledger layer, List<Thread> threads) {
    Stragglers stragglers = new Stragglers(layer);
    threads.forEach(thread -> stragglers.known.add(new WeakReference<>(thread)));
    Thread waiter =
        new Thread(null, () -> stragglers.end(grace), "sandbox: ending threads", 0, false);
    waiter.setContextClassLoader(Stragglers.class.getClassLoader());
    waiter.setDaemon(true);
    waiter.start();
  }

  private void end(Duration grace) {
    for (Duration left = grace;
        left.compareTo(Duration.ZERO) > 0;
        left = left.minusMillis(ROUND_MILLIS)) {
      pause();
      if (alive().isEmpty()) {
        return;
      }
    }
    layer.overdue = true;
    for (int round = 0; round < ROUNDS; round++) {
      alive().forEach(Stragglers::interrupt);
      pause();
    }
  }

  private List<Thread> alive() {
    // Only the known ones can be virtual.
    List<Thread> threads = new ArrayList<>(List.of(ThreadLinks.platformThreads()));
    known.stream().map(WeakReference::get).filter(Objects::nonNull).forEach(threads::add);
    threads.removeIf(thread -> Owners.MADE.get(thread) != layer || !thread.isAlive());
    return threads;
  }

  private static void interrupt(Thread thread) {
    ThreadLinks.silence(thread);
    try {
      thread.interrupt();
    } catch (RuntimeException | Error fromTheLayersOverride) {
      // The thread stays, and is reported as a pin.
    }
  }

  private static void pause() {
    boolean unused = Thread.interrupted();
    LockSupport.parkNanos(MILLISECONDS.toNanos(ROUND_MILLIS));
  }
}
