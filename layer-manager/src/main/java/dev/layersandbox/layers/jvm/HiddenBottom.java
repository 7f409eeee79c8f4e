package dev.layersandbox.layers.jvm;

import java.util.List;

/**
 * Mends {@link StackWalker} for a stack that ends in hidden frames, as the launcher's main thread
 * does. If a batch of frames ends just before them, older JVMs take the empty next one for a fault.
 */
public final class HiddenBottom {
  private static final int LAST_AFFECTED_RELEASE = 20;

  private HiddenBottom() {}

  /** Empty on a JDK that needs none. */
  public static List<Hook> table() {
    return Jdk.RELEASE > LAST_AFFECTED_RELEASE
        ? List.of()
        : List.of(
            Hook.on("java.lang.StackStreamFactory$AbstractStackWalker", "fetchStackFrames(int)")
                .recover(HiddenBottom::noMoreFrames));
  }

  private static Object noMoreFrames(Call call) {
    Throwable thrown = call.result();
    return thrown instanceof InternalError
            && "doStackWalk: later decode failed".equals(thrown.getMessage())
        ? (Object) 0
        : Call.PROCEED;
  }
}
