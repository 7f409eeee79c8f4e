package dev.layersandbox.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A JDK that the end-to-end tests run on. */
record Jdk(Path home, int release) {
  private static final Map<String, Jdk> KNOWN = new ConcurrentHashMap<>();

  /** The JDK that runs the tests, for behaviour that does not depend on the version. */
  static Jdk current() {
    return at(System.getProperty("java.home"));
  }

  /** Those in {@code sandbox.test.jdks}, or else the current one. */
  static List<Jdk> all() {
    String homes = System.getProperty("sandbox.test.jdks", "");
    return homes.isBlank()
        ? List.of(current())
        : Arrays.stream(homes.split(File.pathSeparator, -1)).map(Jdk::at).toList();
  }

  /** For behaviour that is too slow to test on each JDK. */
  static Jdk newest() {
    return Collections.max(all(), Comparator.comparingInt(Jdk::release));
  }

  private static Jdk at(String home) {
    return KNOWN.computeIfAbsent(home, Jdk::ask);
  }

  private static Jdk ask(String home) {
    try {
      Process java = new ProcessBuilder(home + "/bin/java", "-version").start();
      Matcher version =
          Pattern.compile("version \"(\\d+)")
              .matcher(new String(java.getErrorStream().readAllBytes(), UTF_8));
      if (!version.find()) {
        throw new IllegalArgumentException(home + " does not say its version");
      }
      return new Jdk(Path.of(home), Integer.parseInt(version.group(1)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return "JDK " + release;
  }
}
