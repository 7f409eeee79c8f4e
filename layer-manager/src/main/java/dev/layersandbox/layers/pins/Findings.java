package dev.layersandbox.layers.pins;

import dev.layersandbox.layers.jvm.JvmAccess;
import dev.layersandbox.layers.spec.Problem;
import java.lang.ref.WeakReference;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Collects a search's results as text, each once. */
final class Findings {
  private static final int MOST = 50;

  private final Target target;

  /** Whether each is soft, by its text. */
  private final Map<String, Boolean> holders = new LinkedHashMap<>();

  private final Set<String> descendants = new TreeSet<>();
  private @Nullable String limit;

  Findings(Target target) {
    this.target = target;
  }

  boolean isEmpty() {
    return holders.isEmpty();
  }

  boolean isFull() {
    return holders.size() >= MOST;
  }

  void add(Step last) {
    add(new Wording(last, target).problem(), last.soft);
  }

  void add(Problem holder, boolean soft) {
    holders.putIfAbsent(holder.toString(), soft);
  }

  /** Adds a thread that has a frame or a class of the layer, and returns whether it has. */
  boolean addIfRunning(Thread thread, @Nullable StackTraceElement frame) {
    if (frame == null && !target.has(thread)) {
      return false;
    }
    add(Wording.running(thread, frame), false);
    return true;
  }

  void stoppedAt(String reached) {
    limit = reached;
  }

  void noteDescendant(@Nullable String layer) {
    if (layer != null) {
      descendants.add(layer);
    }
  }

  /** Returns the holders, and then what the search could not settle. */
  Map<String, Boolean> conclude() {
    if (!JvmAccess.hasAgent()) {
      add(
          new Problem("", "without the agent only threads are searched, and a field may hold it")
              .fix("start the JVM with -javaagent:lib/sandbox-agent.jar"),
          false);
    } else if (limit != null || isFull()) {
      add(
          new Problem("", "there may be holders that are not listed")
              .with("because", "the search stopped at " + (isFull() ? MOST + " holders" : limit))
              .fix("take a heap dump, and look for the paths to the layer's class loaders"),
          false);
    } else if (isEmpty() && !collectsOnRequest()) {
      add(
          new Problem("", "no field and no thread holds it, but this JVM ignores System.gc()")
              .fix("wait for a collection, or start the JVM without -XX:+DisableExplicitGC"),
          false);
    } else if (isEmpty()) {
      Problem unseen =
          new Problem("", "no field and no thread holds it")
              .with("so", "a local variable of a running method does, or native code");
      for (String layer : descendants) {
        unseen.with("note", "its descendant, layer \"" + layer + "\", is not unloaded either");
      }
      add(unseen.fix("use the layer's objects in a method that returns before you wait"), false);
    }
    return holders;
  }

  private static boolean collectsOnRequest() {
    WeakReference<Object> garbage = new WeakReference<>(new Object());
    System.gc();
    return garbage.get() == null;
  }
}
