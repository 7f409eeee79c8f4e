package dev.layersandbox.layers.runtime;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the calls into one layer, and keeps new ones out once it is shut. Thread safe. */
final class Gate {
  // One word holds the calls in flight, the flag and the total, so a call costs two atomic steps.
  private static final long SHUT = 1L << 24;
  private static final long IN_FLIGHT = SHUT - 1;
  private static final long ONE_IN_TOTAL = SHUT << 1;

  private final AtomicLong state = new AtomicLong();
  private final CountDownLatch drained = new CountDownLatch(1);

  /** A call that is {@code nested} in one in flight is part of it, and passes a shut gate. */
  boolean enter(boolean nested, boolean counted) {
    while (true) {
      long now = state.get();
      if ((now & SHUT) != 0 && (!nested || (now & IN_FLIGHT) == 0)) {
        return false;
      }
      if (state.compareAndSet(now, now + (counted ? ONE_IN_TOTAL : 0) + 1)) {
        return true;
      }
    }
  }

  void leave() {
    signalIfDrained(state.decrementAndGet());
  }

  void shut() {
    signalIfDrained(state.updateAndGet(now -> now | SHUT));
  }

  private void signalIfDrained(long now) {
    if ((now & (SHUT | IN_FLIGHT)) == SHUT) {
      drained.countDown();
    }
  }

  boolean isShut() {
    return (state.get() & SHUT) != 0;
  }

  boolean awaitDrained(Deadline deadline) {
    return deadline.await(drained);
  }

  int inFlight() {
    return (int) (state.get() & IN_FLIGHT);
  }

  long total() {
    return Long.divideUnsigned(state.get(), ONE_IN_TOTAL);
  }
}
