package dev.layersandbox.layers.pins;

import dev.layersandbox.layers.jvm.JvmAccess;
import dev.layersandbox.layers.spec.Problem;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds what keeps a retired layer from being unloaded. */
public final class Pins {
  /** A search takes its budget from the heap that is free when it starts. */
  private static final Object ONE_AT_A_TIME = new Object();

  private Pins() {}

  /**
   * Collects garbage, and then returns the text of each holder of a layer's loaders, with whether
   * it holds only softly. Empty if they are gone. With the agent, this takes the right {@code
   * unsafe}.
   */
  public static Map<String, Boolean> find(List<? extends WeakReference<ClassLoader>> loaders) {
    if (targetOf(loaders) != null) {
      System.gc();
    }
    Target target = targetOf(loaders);
    if (target == null) {
      return Map.of();
    }
    Findings findings = new Findings(target);
    if (JvmAccess.hasAgent()) {
      synchronized (ONE_AT_A_TIME) {
        new HeapSearch(target, findings).run();
      }
    } else {
      searchThreads(target, findings);
    }
    return findings.conclude();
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
    findings.add(
        new Problem("", "without the agent only threads are searched, and a field may hold it")
            .fix("start the JVM with -javaagent:lib/sandbox-agent.jar"),
        false);
  }
}
