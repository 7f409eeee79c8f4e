package dev.layersandbox.layers.tooling;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.layersandbox.layers.loader.SearchLog;
import dev.layersandbox.layers.spec.Problem;
import dev.layersandbox.layers.trace.ClassPatterns;
import dev.layersandbox.layers.trace.LogFiles;
import dev.layersandbox.layers.trace.Trace;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The logs of a run in another JVM, and the report on them. Closing deletes the logs. */
public final class TracedRun implements Closeable {
  private final ClassPatterns patterns;
  private final @Nullable OutputStream output;
  private final LogFiles logs;

  /** The file is opened at once, so that a long run is not wasted on one that cannot be written. */
  public TracedRun(List<String> patterns, @Nullable Path file) throws IOException {
    this.patterns = new ClassPatterns(patterns);
    try {
      output = file == null ? null : Files.newOutputStream(file);
    } catch (IOException e) {
      throw new Problem("--output", file + " cannot be written (" + e + ")")
          .fix("name a file in a directory that exists")
          .exception();
    }
    logs = new LogFiles();
  }

  public Path directory() {
    return logs.directory;
  }

  public List<String> jvmOptions() {
    return logs.jvmOptions();
  }

  /** In the other JVM: has the loaders record their steps, and then starts the launch. */
  public static <T> T record(Launch launch, Path directory, Supplier<T> start) {
    try {
      SearchLog log = SearchLog.start(LogFiles.searchesIn(directory), launch.mainClass());
      T started = start.get();
      log.mainFound();
      return started;
    } catch (IOException e) {
      throw new Problem(directory.toString(), "the trace cannot be written (" + e + ")")
          .exception();
    }
  }

  /** Writes to the stream unless a file was given, and returns the command's exit status. */
  public int report(int programStatus, boolean json, PrintStream stream) throws IOException {
    Trace trace = new Trace(logs, patterns, programStatus);
    if (!trace.hasSearches()) {
      // The other JVM has said why it came to nothing.
      return 2;
    }
    String report = json ? trace.asJson() : trace.asText();
    if (output != null || json) {
      (output != null ? output : stream).write(report.getBytes(UTF_8));
    } else {
      stream.print(report);
    }
    stream.flush();
    return !trace.programStarted() ? 2 : programStatus != 0 || trace.missesAClass() ? 1 : 0;
  }

  @Override
  public void close() throws IOException {
    try (output) {
      logs.delete();
    }
  }
}
