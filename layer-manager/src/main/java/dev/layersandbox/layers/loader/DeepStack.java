package dev.layersandbox.layers.loader;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Runs a step again that has overflowed its caller's stack. */
final class DeepStack {
  private static final long BYTES = 256L << 20;

  private DeepStack() {}

  /** The step must run no code of a layer, since it gets a thread of its own. */
  static <T> T call(Supplier<T> step) {
    try {
      return CompletableFuture.supplyAsync(
              step, task -> new Thread(null, task, "sandbox: resolving", BYTES, false).start())
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException ? (RuntimeException) e.getCause() : e;
    }
  }
}
