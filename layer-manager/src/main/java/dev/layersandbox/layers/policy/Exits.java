package dev.layersandbox.layers.policy;

import static dev.layersandbox.layers.jvm.Hook.on;

import dev.layersandbox.layers.jvm.HookInstaller;
import dev.layersandbox.layers.jvm.Preloader;
import java.util.List;

/** Turns a layer's request to end the JVM into a request to end that layer, whatever its policy. */
public final class Exits {
  private Exits() {}

  /** Hears of an exit on the thread that asked, with that thread's rights. */
  public interface Handler {
    /** When this returns, the thread is unwound. */
    void exit(Domain layer, int status);
  }

  /** Takes the agent, so a guest cannot call it. The newest hook on a method runs first. */
  public static void divert(Handler handler) {
    Preloader.load(Exits.class);
    HookInstaller.install(
        List.of(on("java.lang.Runtime", "exit halt").before(c -> exit(handler, c.argument(0)))));
  }

  private static void exit(Handler handler, int status) {
    Domain mostDerived = null;
    for (Domain caller : Callers.context().domains) {
      if (mostDerived == null || caller.descendsFrom(mostDerived)) {
        mostDerived = caller;
      }
    }
    if (mostDerived == null) {
      return;
    }
    handler.exit(mostDerived, status);
    // A thread that waited for ever, as under java, would keep its layer loaded and its locks held.
    Thread.UncaughtExceptionHandler usual = Thread.currentThread().getUncaughtExceptionHandler();
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, uncaught) -> {
              if (!(uncaught instanceof Exited)) {
                usual.uncaughtException(thread, uncaught);
              }
            });
    throw new Exited();
  }

  private static final class Exited extends Error {
    private static final long serialVersionUID = 1L;

    Exited() {
      super("the layer has exited", null, false, false);
    }
  }
}
