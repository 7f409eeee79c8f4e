package dev.layersandbox.cli;

import dev.layersandbox.layers.tooling.Launch;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A main method that is ready to be called. */
final class Application {
  private final MethodHandle main;
  private final Launch launch;

  Application(Launch launch, List<String> arguments) {
    this.launch = launch;
    this.main = launch.start(arguments).bindTo(arguments.toArray(new String[0]));
  }

  /** Runs the main class's static initialiser, and returns the main method. */
  MethodHandle initialise() {
    try {
      launch.initialiseMainClass();
      return main;
    } catch (Error uncaught) {
      hideLauncher(uncaught, Collections.newSetFromMap(new IdentityHashMap<>()));
      throw uncaught;
    }
  }

  void explainAfterTrace(Throwable uncaught) {
    launch.explainAfterTrace(uncaught);
  }

  /** Under {@code java} a trace ends with the application's own frames. */
  private static void hideLauncher(@Nullable Throwable thrown, Set<Throwable> seen) {
    for (Throwable next = thrown; next != null && seen.add(next); next = next.getCause()) {
      StackTraceElement[] frames = next.getStackTrace();
      int end = frames.length;
      while (end > 0 && frames[end - 1].getClassName().startsWith("dev.layersandbox.")) {
        end--;
      }
      if (end < frames.length) {
        // These frames initialised the main class.
        while (end > 0 && "java.base".equals(frames[end - 1].getModuleName())) {
          end--;
        }
        next.setStackTrace(Arrays.copyOf(frames, end));
      }
      for (Throwable suppressed : next.getSuppressed()) {
        hideLauncher(suppressed, seen);
      }
    }
  }
}
