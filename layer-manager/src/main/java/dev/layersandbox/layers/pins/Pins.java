package dev.layersandbox.layers.pins;

import dev.layersandbox.layers.jvm.JvmAccess;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Finds what keeps a retired layer from being unloaded. */
public final class Pins {
  /** A search takes its budget from the heap that is free when it starts. */
  private static final Object ONE_AT_A_TIME = new Object();

  private static final List<Integer> PAUSES_IN_MILLIS = List.of(50, 250, 750);

  private Pins() {}

  /**
   * Collects garbage, and then returns the text of each holder of a layer's loaders, with whether
   * it holds only softly. Empty if they are gone. With the agent, this takes the right {@code
   * unsafe}.
   */
  public static Map<String, Boolean> find(List<? extends WeakReference<ClassLoader>> loaders) {
    Map<String, Boolean> holders = new LinkedHashMap<>();
    if (!survives(loaders, 0)) {
      return holders;
    }
    // A thread that is just ending, a cleaner or the JIT compiler may have had it for a moment.
    for (int pause : search(loaders, holders) ? List.of(0) : PAUSES_IN_MILLIS) {
      if (!survives(loaders, pause)) {
        return Map.of();
      }
    }
    return holders;
  }

  private static boolean survives(List<? extends WeakReference<ClassLoader>> loaders, int pause) {
    if (targetOf(loaders) == null) {
      return false;
    }
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
    System.gc();
    return targetOf(loaders) != null;
  }

  /** Returns whether it found a holder. In a method of its own, so that no variable outlasts it. */
  private static boolean search(
      List<? extends WeakReference<ClassLoader>> loaders, Map<String, Boolean> holders) {
    Target target = targetOf(loaders);
    if (target == null) {
      return false;
    }
    Findings findings = new Findings(target);
    if (JvmAccess.hasAgent()) {
      synchronized (ONE_AT_A_TIME) {
        new HeapSearch(target, findings).run();
      }
    } else {
      searchThreads(target, findings);
    }
    boolean found = !findings.isEmpty();
    holders.putAll(findings.conclude());
    return found;
  }

  private static @Nullable Target targetOf(List<? extends WeakReference<ClassLoader>> references) {
    List<ClassLoader> alive = new ArrayList<>();
    for (WeakReference<ClassLoader> reference : references) {
      ClassLoader loader = reference.get();
      if (loader != null) {
        alive.add(loader);
      }
    }
    return alive.isEmpty() ? null : new Target(alive);
  }

  /** All that public API shows. */
  private static void searchThreads(Target target, Findings findings) {
    Thread.getAllStackTraces()
        .forEach(
            (thread, stack) -> {
              ClassLoader context = target.has(thread) ? null : thread.getContextClassLoader();
              StackTraceElement frame = target.frameIn(List.of(stack), element -> null, context);
              if (!findings.addIfRunning(thread, frame) && context != null && target.has(context)) {
                findings.add(Wording.contextLoader(thread, context), false);
              }
            });
  }
}
