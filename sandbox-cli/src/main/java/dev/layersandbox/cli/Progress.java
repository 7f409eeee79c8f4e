package dev.layersandbox.cli;

import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjDoubleConsumer;

/** One line on a terminal's standard error that says how far long work has got. Thread safe. */
final class Progress implements ObjDoubleConsumer<String> {
  private static final int WIDTH = 78;
  private static final long INTERVAL = TimeUnit.MILLISECONDS.toNanos(100);

  private final boolean terminal = errorsGoToTerminal();
  private long due = System.nanoTime();
  private boolean shown;

  @Override
  public synchronized void accept(String task, double done) {
    if (terminal && System.nanoTime() - due >= 0) {
      due = System.nanoTime() + INTERVAL;
      shown = true;
      draw(String.format("%3d%% %s", (int) (100 * done), RepoReport.printable(task)));
    }
  }

  /** Makes room for other output. */
  synchronized void clear() {
    if (shown) {
      shown = false;
      draw("");
    }
  }

  private static void draw(String line) {
    System.err.print(String.format("%-" + WIDTH + "." + WIDTH + "s\r", line));
    System.err.flush();
  }

  /** Java can tell only of standard input and output, so Linux is asked first. */
  private static boolean errorsGoToTerminal() {
    try {
      return Files.readSymbolicLink(Paths.get("/proc/self/fd/2"))
          .toString()
          .matches("/dev/(pts/|tty|console).*");
    } catch (IOException notLinux) {
      return hasConsole();
    }
  }

  @SuppressWarnings("SystemConsoleNull") // From JDK 22 on, isTerminal decides.
  private static boolean hasConsole() {
    Console console = System.console();
    try {
      return console != null && (boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException beforeJdk22) {
      return true;
    }
  }
}
