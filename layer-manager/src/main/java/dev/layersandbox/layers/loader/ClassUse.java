package dev.layersandbox.layers.loader;

import dev.layersandbox.layers.jvm.Initialisation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The classes of one layer. The first starts a {@link Prefetch}, so a layer that nobody calls loads
 * nothing. Only those that get initialised go into the history, so a wrong guess is made only once.
 * Thread safe.
 */
final class ClassUse {
  private final ClassHistory history;
  private final List<String> artifacts;
  private final LoadedSide app;
  private final List<Class<?>> defined = new ArrayList<>(0);
  private volatile @Nullable Prefetch prefetch;
  private volatile boolean ended;

  ClassUse(ClassHistory history, List<String> artifacts, LoadedSide app) {
    this.history = history;
    this.artifacts = artifacts;
    this.app = app;
  }

  void defined(Class<?> type) {
    boolean first;
    synchronized (defined) {
      first = defined.isEmpty();
      defined.add(type);
    }
    if (first && !ended) {
      start(history.begin(artifacts, this));
    }
  }

  private synchronized void start(Set<String> names) {
    // The caller is about to load the first fifth itself. Two threads on one would only wait.
    List<String> order = new ArrayList<>(names);
    Collections.rotate(order, -order.size() / 5);
    if (order.isEmpty() || ended || !history.spareCores.tryAcquire()) {
      return;
    }
    try {
      // The thread is the host's, whoever needed the first class.
      prefetch =
          AsHost.run(
              () -> {
                Prefetch thread = new Prefetch(history.spareCores);
                order.forEach(name -> thread.add(app, name));
                thread.start();
                return thread;
              });
    } catch (IOException | SecurityException | OutOfMemoryError noThreadToBeHad) {
      // The layer loads its classes itself.
    } finally {
      if (prefetch == null) {
        history.spareCores.release();
      }
    }
  }

  /** Is empty once the layer has ended. */
  Set<String> initialised() {
    return ended ? Set.of() : namesOfInitialised();
  }

  private Set<String> namesOfInitialised() {
    Set<String> names = new LinkedHashSet<>();
    synchronized (defined) {
      for (Class<?> type : defined) {
        if (Initialisation.isDone(type)) {
          names.add(type.getName());
        }
      }
    }
    return names;
  }

  /** Stops the prefetch and waits for it. */
  void end() {
    Prefetch running;
    synchronized (this) {
      if (ended) {
        return;
      }
      ended = true;
      running = prefetch;
      prefetch = null;
    }
    if (running != null) {
      running.cancel();
    }
    Set<String> names = namesOfInitialised();
    if (!names.isEmpty()) {
      history.end(artifacts, names);
    }
  }
}
