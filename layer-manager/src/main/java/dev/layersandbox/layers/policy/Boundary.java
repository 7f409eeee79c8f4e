package dev.layersandbox.layers.policy;

import java.util.concurrent.Callable;

/** A frame of this class ends the search for callers, so it must never get a second method. */
final class Boundary {
  private Boundary() {}

  /** The task has these rights, and those of its own frames, whoever calls it. */
  static <T> T runAs(Context context, Callable<T> task) throws Exception {
    Callers.State state = Callers.state();
    Context before = state.scope;
    state.scope = context;
    try {
      return task.call();
    } finally {
      state.scope = before;
    }
  }
}
