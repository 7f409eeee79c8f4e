package dev.layersandbox.layers.runtime;

import dev.layersandbox.layers.loader.LoadedSide;
import java.lang.ref.Cleaner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/**
 * Closes retired layers. It works on threads of the host's own, so it does not matter whose rights,
 * locks or interrupts the caller has. Thread safe.
 */
final class Closing {
  /** The least time that services get to close, however short the wait for calls is. */
  private static final Duration TIME_TO_CLOSE = Duration.ofSeconds(5);

  /**
   * Runs the listeners of unloading, on a thread that can call layers, unlike a cleaner's usual
   * one. It starts with the first manager, so it inherits nothing from a layer.
   */
  static final Cleaner UNLOADS =
      Cleaner.create(task -> new Thread(null, task, "sandbox: unload events", 0, false));

  private final Duration timeout;
  private final Events events;
  private final ThreadGroup group = Thread.currentThread().getThreadGroup();
  private final Set<RunningLayer> unfinished = ConcurrentHashMap.newKeySet();

  Closing(Duration timeout, Events events) {
    this.timeout = timeout;
    this.events = events;
  }

  /** Takes layers whose gates are shut, parents first. Returns at once if one of them is in use. */
  void close(List<RunningLayer> layers) {
    boolean idle = layers.stream().allMatch(Closing::isIdle);
    start(layers);
    if (idle) {
      await(layers);
    }
  }

  /** Waits also for the calls in flight, unless this thread is making one. */
  void closeFully(List<RunningLayer> layers) {
    start(layers);
    await(layers);
  }

  void awaitAll() {
    await(new ArrayList<>(unfinished));
  }

  private static boolean isIdle(RunningLayer layer) {
    return layer.gate.inFlight() == 0 && layer.openChildren.stream().allMatch(Closing::isIdle);
  }

  private void await(List<RunningLayer> layers) {
    if (layers.stream().noneMatch(Closing::waitsForThisThread)) {
      layers.forEach(layer -> Deadline.awaitFully(layer.closed));
    }
  }

  private static boolean waitsForThisThread(RunningLayer layer) {
    return layer.isOnStack()
        || layer.openChildren.stream()
            .anyMatch(child -> child.gate.isShut() && waitsForThisThread(child));
  }

  private void start(List<RunningLayer> layers) {
    List<RunningLayer> childrenFirst = new ArrayList<>(layers);
    childrenFirst.removeIf(layer -> layer.closingBegun.getAndSet(true));
    if (childrenFirst.isEmpty()) {
      return;
    }
    Collections.reverse(childrenFirst);
    childrenFirst.forEach(layer -> layer.gate.shut());
    unfinished.addAll(childrenFirst);
    startThread(
        "sandbox: retiring " + layers.get(0).name(),
        () -> {
          Deadline deadline = Deadline.after(timeout);
          childrenFirst.forEach(layer -> drain(layer, deadline));
          childrenFirst.forEach(this::closeDrained);
        });
  }

  private void drain(RunningLayer layer, Deadline deadline) {
    if (!layer.gate.awaitDrained(deadline)) {
      events.warn(
          layer
              + " is closed with "
              + layer.gate.inFlight()
              + " calls still in flight after "
              + timeout.toMillis()
              + " ms");
    }
  }

  private void closeDrained(RunningLayer layer) {
    try {
      // These were retired earlier. They may still be finishing their calls, or not have begun to
      // close, because a listener is hearing of their retirement and may be waiting for this one.
      for (RunningLayer child : layer.openChildren) {
        if (child.gate.isShut()) {
          start(List.of(child));
        }
        Deadline.awaitFully(child.closed);
      }
      layer.sides().forEach(LoadedSide::stopLoadingAhead);
      closeServices(layer);
      layer.leftovers().ifPresent(left -> left.undo(timeout, events::warn));
    } catch (RuntimeException | Error e) {
      events.warn(layer + " did not close cleanly" + Failures.describe(e));
    } finally {
      layer.release();
      unfinished.remove(layer);
    }
  }

  private void closeServices(RunningLayer layer) {
    if (!layer.services.needClosing()) {
      return;
    }
    CountDownLatch done = new CountDownLatch(1);
    Thread closer =
        startThread(
            "sandbox: closing the services of " + layer.name(),
            () -> {
              try {
                layer.services.close(events::warn);
              } finally {
                done.countDown();
              }
            });
    if (!Deadline.afterLongerOf(timeout, TIME_TO_CLOSE).await(done)) {
      events.warn(layer + ": a service did not finish closing in time, and is interrupted");
      closer.interrupt();
      Deadline.after(TIME_TO_CLOSE).await(done);
    }
  }

  private Thread startThread(String name, Runnable task) {
    Thread thread = new Thread(group, task, name, 0, false);
    thread.setContextClassLoader(Closing.class.getClassLoader());
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
