package dev.layersandbox.layers.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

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

  /** Returns whether a name broke a line in a way that could mislead. */
  static boolean read(Path log, Path bareLog, Consumer<Line> reader) throws IOException {
    Matcher record = RECORD.matcher("");
    Set<String> forged;
    try (BufferedReader bare = open(bareLog)) {
      forged =
          bare.lines().filter(line -> record.reset(line).matches()).collect(Collectors.toSet());
    }
    boolean misleading = !forged.isEmpty();
    try (BufferedReader lines = open(log)) {
      boolean inLoad = false;
      for (String text = lines.readLine(); text != null; text = lines.readLine()) {
        if (record.reset(text).matches() && !forged.contains(text)) {
          Line line = new Line(record);
          inLoad = line.tag.equals("load");
          reader.accept(line);
        } else {
          misleading |= inLoad;
        }
      }
    }
    return misleading;
  }

  /** Unlike {@code Files.newBufferedReader}, this puts up with the JVM's modified UTF-8. */
  private static BufferedReader open(Path file) throws IOException {
    return new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8));
  }
}
