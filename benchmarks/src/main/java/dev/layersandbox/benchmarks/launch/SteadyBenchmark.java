package dev.layersandbox.benchmarks.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.openjdk.jmh.util.ListStatistics;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Compares throughput after a warm-up. Two JVMs work by turns, in short slices. No two JVMs compile
 * alike, so each pair counts as one sample.
 */
@Command(name = "steady")
public final class SteadyBenchmark extends Harness {
  private static final double TARGET = 0.98;
  private static final int SLICE_MILLIS = 100;

  @Option(
      names = "--programs",
      split = ",",
      paramLabel = "NAME",
      description = "${COMPLETION-CANDIDATES}")
  Set<Workload> workloads = EnumSet.allOf(Workload.class);

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Pairs of JVMs. Default: ${DEFAULT-VALUE}")
  int rounds = 8;

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description = "For each JVM. Default: ${DEFAULT-VALUE}")
  int warmUpSeconds = 15;

  @Option(
      names = "--measure",
      paramLabel = "SECONDS",
      description = "For each JVM. Default: ${DEFAULT-VALUE}")
  int measuredSeconds = 10;

  @Option(names = "--control", description = "Run java against itself, to show the noise")
  boolean control;

  private SteadyBenchmark() {}

  /** Returns whether every workload was shown to be within the target. */
  public static boolean run(List<String> arguments) throws IOException, InterruptedException {
    return new SteadyBenchmark().parseAndRun(arguments);
  }

  @Override
  boolean isValid() {
    return rounds > 0 && warmUpSeconds >= 0 && measuredSeconds > 0;
  }

  @Override
  boolean measure(Path work, SandboxLauncher sandbox) throws IOException, InterruptedException {
    Contender tested = control ? Contender.JAVA_CP : Contender.SANDBOX;
    boolean met = true;
    for (Workload workload : workloads) {
      Launch ours = tested.setUp(workload.prepare(work.resolve(workload + "/job")), sandbox);
      Launch plain =
          Contender.JAVA_CP.setUp(workload.prepare(work.resolve(workload + "-plain/job")), sandbox);
      System.out.printf(
          "%n%-8s %12s %12s %7s %15s%n",
          workload, tested + "/s", "java-cp/s", "ratio", "quartiles");
      ListStatistics ratios = new ListStatistics();
      for (int round = 1; round <= rounds; round++) {
        ratios.addValue(comparePair(round, ours, plain));
      }
      met &= judge(workload, ratios);
      if (!control && !keep) {
        sandbox.clearCache(ours);
      }
    }
    return met;
  }

  /** Returns the ratio of the mean throughputs, so that pauses count. */
  private double comparePair(int round, Launch ourLaunch, Launch plainLaunch)
      throws IOException, InterruptedException {
    ListStatistics ourRates = new ListStatistics();
    ListStatistics plainRates = new ListStatistics();
    ListStatistics sliceRatios = new ListStatistics();
    try (Worker ours = new Worker(ourLaunch);
        Worker plain = new Worker(plainLaunch)) {
      for (int slice = -slices(warmUpSeconds); slice < slices(measuredSeconds); slice++) {
        boolean oursFirst = (slice + round) % 2 == 0;
        double first = (oursFirst ? ours : plain).work(SLICE_MILLIS);
        double second = (oursFirst ? plain : ours).work(SLICE_MILLIS);
        if (slice >= 0) {
          ourRates.addValue(oursFirst ? first : second);
          plainRates.addValue(oursFirst ? second : first);
          sliceRatios.addValue(oursFirst ? first / second : second / first);
        }
      }
      ours.finish();
      plain.finish();
    }
    double ratio = ourRates.getMean() / plainRates.getMean();
    System.out.printf(
        Locale.ROOT,
        "  %-6d %12.0f %12.0f %7.3f %7.3f %7.3f%n",
        round,
        ourRates.getMean(),
        plainRates.getMean(),
        ratio,
        sliceRatios.getPercentile(25),
        sliceRatios.getPercentile(75));
    return ratio;
  }

  /** With fewer than three pairs the interval is NaN, and nothing is decided. */
  private static boolean judge(Workload workload, ListStatistics ratios) {
    double[] interval = ratios.getConfidenceIntervalAt(0.95);
    boolean met = interval[0] >= TARGET;
    System.out.printf(
        Locale.ROOT,
        "%-8s %s: throughput / java-cp at least %.2f   %.3f  (95%% interval: %.3f to %.3f)%n",
        met ? "met" : interval[1] < TARGET ? "MISSED" : "UNCLEAR",
        workload,
        TARGET,
        ratios.getMean(),
        interval[0],
        interval[1]);
    return met;
  }

  private static int slices(int seconds) {
    return seconds * 1000 / SLICE_MILLIS;
  }
}
