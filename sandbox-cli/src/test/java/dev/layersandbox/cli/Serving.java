package dev.layersandbox.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A running {@code sandbox serve}, and what it has printed so far. */
final class Serving implements AutoCloseable {
  private final Process process;
  private final List<String> out = new CopyOnWriteArrayList<>();
  private final List<String> err = new CopyOnWriteArrayList<>();
  private final List<Thread> readers;

  Serving(Shell shell, Object... arguments) {
    process = shell.start(Shell.DISTRIBUTION.resolve("bin/sandbox"), "serve", List.of(arguments));
    readers = List.of(read(process.inputReader(UTF_8), out), read(process.errorReader(UTF_8), err));
  }

  private static Thread read(BufferedReader stream, List<String> lines) {
    Thread reader = new Thread(() -> stream.lines().forEach(lines::add));
    reader.start();
    return reader;
  }

  List<String> out() {
    return List.copyOf(out);
  }

  List<String> err() {
    return List.copyOf(err);
  }

  /** Waits until each text is in a line of standard output. */
  void awaitOut(String... texts) {
    Stream.of(texts).forEach(text -> await(text, () -> has(out, text)));
  }

  void awaitErr(String... texts) {
    Stream.of(texts).forEach(text -> await(text, () -> has(err, text)));
  }

  private static boolean has(List<String> lines, String text) {
    return lines.stream().anyMatch(line -> line.contains(text));
  }

  void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0 || !process.isAlive()) {
        throw new AssertionError("Never saw: " + what + "\n" + this);
      }
      LockSupport.parkNanos(20_000_000);
    }
  }

  /** Sends SIGTERM and returns the status, once all output has been read. */
  int terminate() throws InterruptedException {
    // Process.destroy would close the streams too.
    process.toHandle().destroy();
    assertThat(process.waitFor(90, TimeUnit.SECONDS)).as("ended\n%s", this).isTrue();
    for (Thread reader : readers) {
      reader.join();
    }
    return process.exitValue();
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.toHandle().destroyForcibly();
  }

  @Override
  public String toString() {
    return String.join("\n", out) + "\n--- standard error\n" + String.join("\n", err);
  }
}
