package dev.layersandbox.layers.jvm;

import java.util.List;

/**
 * Mends {@link StackWalker} for a stack that ends in hidden frames, as the launcher's main thread
 * does. If a batch of frames ends just before them, older JVMs take the empty next one for a fault.
 */
public final class HiddenBottom {
  public static final boolean IS_NEEDED = Jdk.RELEASE <= 20 && JvmAccess.hasAgent();

  private HiddenBottom() {}

  public static List<Hook> table() {
    return List.of(
        Hook.on("java.lang.StackStreamFactory$AbstractStackWalker", "fetchStackFrames(int)")
            .onlyIf(IS_NEEDED)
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
