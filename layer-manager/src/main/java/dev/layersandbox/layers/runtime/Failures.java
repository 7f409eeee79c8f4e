package dev.layersandbox.layers.runtime;

import dev.layersandbox.layers.spec.Problem;
import java.net.BindException;
import java.nio.channels.OverlappingFileLockException;

/**
 * Words what a layer threw. Only text leaves here, because a Throwable keeps its classes loaded.
 */
final class Failures {
  private static final int MOST_CAUSES = 8;

  private Failures() {}

  /** Returns the lines that follow a headline. */
  static String describe(Throwable thrown) {
    Problem lines = new Problem("", "");
    try {
      Throwable root = thrown;
      Throwable next = thrown;
      for (int depth = 0; next != null && depth < MOST_CAUSES; depth++) {
        lines.with("cause", next.toString().replace("\n", "\n  "));
        root = next;
        next = next.getCause();
      }
      for (StackTraceElement frame : root.getStackTrace()) {
        String loader = frame.getClassLoaderName();
        if (loader != null && (loader.endsWith("/app") || loader.endsWith("/platform"))) {
          lines.with("at", frame);
          break;
        }
      }
      if (root instanceof BindException || root instanceof OverlappingFileLockException) {
        lines.with("note", "if the layer's old version holds it, use restart instead of replace");
      }
    } catch (Throwable fromItsOwnMethods) {
      lines.with("cause", thrown.getClass().getName());
    }
    return lines.toString();
  }
}
