package dev.layersandbox.benchmarks.compare;

import dev.layersandbox.fixtures.RealJars;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Runs both tools on Checkstyle's jars by turns, from launch to exit. */
public final class CompareBenchmark {
  private static final int ROUNDS = 5;
  private static final double TARGET = 0.5;

  private CompareBenchmark() {}

  /** Returns whether {@code compare} took less than half the time of {@code jdeps}. */
  public static boolean run(Path launcher) throws IOException, InterruptedException {
    List<String> jars =
        RealJars.of("com.puppycrawl.tools:checkstyle:10.21.1").stream()
            .map(Path::toString)
            .toList();
    String classPath = String.join(File.pathSeparator, jars);
    List<String> compare = List.of(launcher.toString(), "compare", "-cp", classPath);
    List<String> jdeps =
        new ArrayList<>(
            List.of(tool("jdeps"), "--multi-release", String.valueOf(Runtime.version().feature())));
    jdeps.addAll(jars);

    millis(compare);
    millis(jdeps);
    long[] ours = new long[ROUNDS];
    long[] theirs = new long[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      ours[round] = millis(compare);
      theirs[round] = millis(jdeps);
    }
    System.out.printf("%d jars, JDK %s%n", jars.size(), Runtime.version());
    double ratio = report("compare", ours) / report("jdeps", theirs);
    System.out.printf(Locale.ROOT, "ratio %.2f, target under %.2f%n", ratio, TARGET);
    return ratio < TARGET;
  }

  private static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  /** Returns the median. */
  private static double report(String name, long[] times) {
    Arrays.sort(times);
    System.out.printf("%-8s median %d ms of %s%n", name, times[ROUNDS / 2], Arrays.toString(times));
    return times[ROUNDS / 2];
  }

  private static long millis(List<String> command) throws IOException, InterruptedException {
    long start = System.nanoTime();
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    int status =
        builder
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start()
            .waitFor();
    if (status != 0) {
      throw new IllegalStateException(command.get(0) + " exited with " + status);
    }
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
  }
}
