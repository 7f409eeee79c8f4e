package dev.layersandbox.layers.runtime;

import java.lang.invoke.MethodHandle;
import java.util.function.Consumer;

/** Runs a layer's main method beside others in one JVM. */
public final class MainThread {
  private MainThread() {}

  /**
   * Starts a thread that is the layer's own: it has its context loader and rights, and ends with
   * it. If main throws, {@code onFailure} runs on that thread.
   */
  public static void start(RunningLayer layer, Consumer<Throwable> onFailure) {
    MethodHandle main = MainMethod.find(layer);
    Runnable task =
        () -> {
          try {
            MainMethod.initialise(layer);
            main.invoke(new String[0]);
          } catch (Throwable uncaught) {
            onFailure.accept(uncaught);
          }
        };
    Thread thread = new Thread(null, task, layer.name() + "/main", 0, false);
    thread.setContextClassLoader(layer.app().loader());
    layer.domain.adopt(thread);
    layer.leftovers().ifPresent(leftovers -> leftovers.adopt(thread));
    thread.start();
  }
}
