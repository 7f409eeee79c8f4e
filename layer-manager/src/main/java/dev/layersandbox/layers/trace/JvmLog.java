package dev.layersandbox.layers.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the output of {@code -Xlog} line by line.
 *
 * <p>The JVM copies the names of threads, classes and source files into its log as they are, so a
 * name with a line break could pass for a record. Such a line alone has its prefix in the bare log
 * as well.
 */
final class JvmLog {
  private static final Pattern RECORD =
      Pattern.compile("\\[ *(\\d{1,18})ns *]\\[(\\d+) *]\\[class,(\\w+) *] (.*)", Pattern.DOTALL);

  private JvmLog() {}

  /** One message, with the last of its tags. */
  static final class Line {
    final long time;
    final String thread;
    final String tag;
    final String text;

    private Line(Matcher record) {
      time = Long.parseLong(record.group(1));
      thread = record.group(2);
      tag = record.group(3);
      text = record.group(4);
    }
  }

  /** Returns how many lines only looked like records. */
  static int read(Path log, Path bareLog, Consumer<Line> reader) throws IOException {
    Set<String> forged = new HashSet<>();
    eachRecord(bareLog, record -> forged.add(record.group()));
    eachRecord(
        log,
        record -> {
          if (!forged.contains(record.group())) {
            reader.accept(new Line(record));
          }
        });
    return forged.size();
  }

  private static void eachRecord(Path file, Consumer<Matcher> reader) throws IOException {
    // Unlike Files.lines, this puts up with the JVM's modified UTF-8.
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
      Matcher record = RECORD.matcher("");
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (record.reset(line).matches()) {
          reader.accept(record);
        }
      }
    }
  }
}
