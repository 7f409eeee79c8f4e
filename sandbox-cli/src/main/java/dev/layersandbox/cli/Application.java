package dev.layersandbox.cli;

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
  private final String[] arguments;

  Application(MethodHandle main, List<String> arguments) {
    this.main = main;
    this.arguments = arguments.toArray(new String[0]);
  }

  void run() throws Throwable {
    try {
      main.invokeExact(arguments);
    } catch (Throwable uncaught) {
      hideLauncher(uncaught, Collections.newSetFromMap(new IdentityHashMap<>()));
      throw uncaught;
    }
  }

  /** Under {@code java} a trace ends with the application's main method. */
  private static void hideLauncher(@Nullable Throwable thrown, Set<Throwable> seen) {
    for (Throwable next = thrown; next != null && seen.add(next); next = next.getCause()) {
      StackTraceElement[] frames = next.getStackTrace();
      int end = frames.length;
      while (end > 0 && frames[end - 1].getClassName().startsWith("dev.layersandbox.cli.")) {
        end--;
      }
      if (end < frames.length) {
        // These frames initialised the main class for the method handle.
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
