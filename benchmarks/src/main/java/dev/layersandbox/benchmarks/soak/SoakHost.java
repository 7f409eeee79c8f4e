package dev.layersandbox.benchmarks.soak;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The JVM that is measured. It asks for collections only to take its few samples, so in between the
 * JVM must free layers by itself: a full soak loads more there than metaspace can hold.
 */
final class SoakHost {
  private static final int STRETCHES = 5;
  private static final int READINGS = 3;
  private static final int PATIENT_READINGS = 12;

  private final Cycles cycles;
  private final List<Gauge> gauges;

  private SoakHost(Cycles cycles) {
    this.cycles = cycles;
    this.gauges = Gauge.all(cycles);
  }

  public static void main(String[] args) {
    boolean flat = false;
    try (Cycles cycles = new Cycles(Boolean.parseBoolean(args[1]) ? new Leak() : layer -> {})) {
      flat = new SoakHost(cycles).soak(Integer.parseInt(args[0]));
    } catch (Exception e) {
      System.out.println("FAILED: " + e);
    }
    // A thread that leaked must not keep the JVM running.
    System.exit(flat ? 0 : 1);
  }

  private boolean soak(int count) throws Exception {
    int warmUp = Math.max(2 * Cycles.VARIETY, count / 10);
    System.out.printf("Java %s, %d cycles after %d to warm up%n", Runtime.version(), count, warmUp);
    printRow("cycles", gauges.stream().map(Gauge::name), "ms a cycle", "freed unasked");
    cycles.run(warmUp);
    long[] first = sample();
    printRow(0, Arrays.stream(first).boxed(), "", "");

    long[] highest = first.clone();
    for (int stretch = 1, done = 0; stretch <= STRETCHES; stretch++) {
      int length = (int) ((long) count * stretch / STRETCHES) - done;
      long unloadedBefore = cycles.unloaded();
      long start = System.nanoTime();
      cycles.run(length);
      String cost = String.format(Locale.ROOT, "%.2f", (System.nanoTime() - start) / 1e6 / length);
      long freedUnasked = cycles.unloaded() - unloadedBefore;
      done += length;
      long[] sample = sample();
      printRow(done, Arrays.stream(sample).boxed(), cost, freedUnasked);
      Arrays.setAll(highest, i -> Math.max(highest[i], sample[i]));
    }
    return judge(first, highest);
  }

  /** Takes the least of several readings, as cleaners and ending threads need a moment. */
  private long[] sample() throws Exception {
    // Weak tables, the JDK's too, drop their dead entries only when they are next used.
    for (int round = 0; round < 2; round++) {
      collect();
      cycles.run(2);
    }
    long[] least = new long[gauges.size()];
    Arrays.fill(least, Long.MAX_VALUE);
    for (int n = 0; n < (cycles.retiredButLoaded() > 0 ? PATIENT_READINGS : READINGS); n++) {
      collect();
      Arrays.setAll(least, i -> Math.min(least[i], gauges.get(i).reading().getAsLong()));
    }
    return least;
  }

  private static void collect() throws InterruptedException {
    System.gc();
    Thread.sleep(25);
  }

  private boolean judge(long[] first, long[] highest) {
    boolean flat = true;
    for (int i = 0; i < gauges.size(); i++) {
      Gauge gauge = gauges.get(i);
      long growth = highest[i] - (gauge.fromZero() ? 0 : first[i]);
      if (growth > gauge.allowance()) {
        flat = false;
        System.out.printf(
            "FAILED: %s grew by %d, and may by %d%n", gauge.name(), growth, gauge.allowance());
      }
    }
    if (flat) {
      System.out.println("Every figure is flat.");
    }
    return flat;
  }

  private static void printRow(Object cycle, Stream<?> figures, Object cost, Object freed) {
    System.out.printf("%7s", cycle);
    figures.forEach(figure -> System.out.printf("%14s", figure));
    System.out.printf("%12s%15s%n", cost, freed);
  }
}
