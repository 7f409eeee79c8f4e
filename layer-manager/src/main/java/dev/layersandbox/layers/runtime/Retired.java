package dev.layersandbox.layers.runtime;

import dev.layersandbox.layers.Pin;
import dev.layersandbox.layers.pins.Pins;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Follows layers from their retirement until they are collected. Holds none. Thread safe. */
public final class Retired {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(20);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

  private final List<Entry> entries = new ArrayList<>();
  private final CountDownLatch unloaded;

  private static final class Entry {
    final RunningLayer layer;

    /** The app loader, then the platform loader, which outlives it. */
    final List<WeakReference<ClassLoader>> loaders = new ArrayList<>();

    Entry(RunningLayer layer) {
      this.layer = layer;
      layer.sides().forEach(side -> loaders.add(new WeakReference<>(side.loader())));
    }
  }

  /** Takes layers that are not closed yet. */
  Retired(List<RunningLayer> layers) {
    layers.forEach(layer -> entries.add(new Entry(layer)));
    unloaded = new CountDownLatch(layers.size());
  }

  /** Called once the retirement has been announced, so that the events come in order. */
  void announceUnloading(Events events) {
    long start = System.nanoTime();
    for (Entry entry : entries) {
      Runnable announce =
          () -> {
            events.unloaded(entry.layer.name(), start);
            unloaded.countDown();
          };
      ClassLoader last = entry.loaders.get(1).get();
      if (last == null) {
        announce.run();
      } else {
        Closing.UNLOADS.register(last, announce);
      }
    }
  }

  public List<String> names() {
    List<String> names = new ArrayList<>();
    entries.forEach(entry -> names.add(entry.layer.name()));
    return Collections.unmodifiableList(names);
  }

  public boolean awaitClosed(Duration time) {
    return awaitClosed(Deadline.after(time));
  }

  private boolean awaitClosed(Deadline deadline) {
    return entries.stream().allMatch(entry -> deadline.await(entry.layer.closed));
  }

  public boolean awaitUnloaded(Duration time) {
    Deadline deadline = Deadline.after(time);
    if (!awaitClosed(deadline)) {
      return false;
    }
    for (Duration pause = FIRST_PAUSE; unloaded.getCount() > 0; ) {
      System.gc();
      if (!deadline.await(unloaded, pause) && deadline.isOver()) {
        return entries.stream().allMatch(entry -> entry.loaders.get(1).get() == null);
      }
      pause = pause.compareTo(LONGEST_PAUSE) < 0 ? pause.multipliedBy(2) : pause;
    }
    return true;
  }

  public List<Pin> pins() {
    List<Pin> pins = new ArrayList<>();
    for (Entry entry : entries) {
      if (entry.layer.closed.getCount() > 0) {
        pins.add(
            new Pin(
                entry.layer.name(),
                "it is still closing, with " + entry.layer.gate.inFlight() + " calls in flight",
                false));
      } else {
        Pins.find(entry.loaders)
            .forEach((holder, soft) -> pins.add(new Pin(entry.layer.name(), holder, soft)));
      }
    }
    return pins;
  }
}
