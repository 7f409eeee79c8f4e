package dev.layersandbox.layers.loader;

import dev.layersandbox.layers.jvm.Background;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Loads and verifies classes on a spare core before the program asks for them. It initialises none
 * and reports nothing: a class that fails here fails again when the program needs it.
 */
final class Prefetch extends Background {
  private final List<LayerLoader> loaders = new ArrayList<>();
  private final List<String> names = new ArrayList<>();

  private final CountDownLatch finished = new CountDownLatch(1);
  private final Semaphore core;
  private volatile boolean cancelled;

  /** Releases {@code core} when it is done. */
  Prefetch(Semaphore core) {
    super("sandbox prefetch");
    this.core = core;
  }

  static boolean isCurrentThread() {
    return Thread.currentThread() instanceof Prefetch;
  }

  /**
   * Verifying a class can ask for others. One that no run needed, that may yet be written to a
   * directory, or whose signature would start the JDK's security, must wait for the program.
   */
  static void refuseUnready(String entry) throws IOException {
    if (isCurrentThread()) {
      throw new IOException(entry + " is not to be loaded ahead");
    }
  }

  /** Adds to the end of the queue, before the start. */
  void add(LoadedSide side, String className) {
    loaders.add(side.loader);
    names.add(className);
  }

  /** Waits only for the class that is being loaded. Not a join, which a guest could block. */
  void cancel() {
    cancelled = true;
    try {
      boolean unused = finished.await(5, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  protected void work() {
    try {
      loadAll();

    } finally {
      // Whoever has listed the threads may keep this one.
      loaders.clear();

      core.release();
      finished.countDown();
    }
  }

  private void loadAll() {
    boolean hasSpareCore = Runtime.getRuntime().availableProcessors() > 1;
    for (int i = 0; hasSpareCore && i < names.size() && !cancelled && !loaders.get(i).closed; i++) {
      try {
        Class<?> type = loaders.get(i).search(names.get(i));
        if (type != null) {
          // The JVM links a class, and so verifies it, before it lists any members.
          Object unused = type.getFields();
        }
      } catch (ClassNotFoundException | LinkageError | SecurityException forTheProgramToMeet) {
        // The JVM keeps no record of a failed search or definition.
      }
    }
  }
}
