package dev.layersandbox.layers.runtime;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/** The end of a wait. An interrupt ends it early, and stays set on the thread. */
final class Deadline {
  private static final Duration LONGEST = Duration.ofDays(100 * 365);

  private final long end;

  private Deadline(Duration time) {
    end =
        System.nanoTime()
            + (time.isNegative() ? 0 : (time.compareTo(LONGEST) < 0 ? time : LONGEST).toNanos());
  }

  static Deadline after(Duration time) {
    return new Deadline(time);
  }

  static Deadline afterLongerOf(Duration one, Duration other) {
    return new Deadline(one.compareTo(other) > 0 ? one : other);
  }

  /**
   * Waits for work that has deadlines of its own. An interrupt does not end this, but stays set.
   */
  static void awaitFully(CountDownLatch latch) {
    boolean interrupted = false;
    while (!new Deadline(LONGEST).await(latch)) {
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  boolean isOver() {
    return end - System.nanoTime() <= 0 || Thread.currentThread().isInterrupted();
  }

  boolean await(CountDownLatch latch) {
    return await(latch, LONGEST);
  }

  boolean await(CountDownLatch latch, Duration atMost) {
    try {
      return latch.await(Math.min(end - System.nanoTime(), atMost.toNanos()), NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return latch.getCount() == 0;
    }
  }

  /** Waits once on a monitor that the caller holds. */
  void waitOn(Object monitor) {
    try {
      NANOSECONDS.timedWait(monitor, end - System.nanoTime());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
