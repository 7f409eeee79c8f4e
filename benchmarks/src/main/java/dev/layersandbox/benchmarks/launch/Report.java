package dev.layersandbox.benchmarks.launch;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** Prints each program's figures as they come, and then the means and the verdicts. */
final class Report {
  private final Map<Program, Map<Contender, Figures>> results = new EnumMap<>(Program.class);

  /** The contender that the others' times are divided by. */
  private final Contender base;

  Report(Contender base) {
    this.base = base;
  }

  void add(Program program, Map<Contender, Figures> contenders) {
    results.put(program, contenders);
    Figures baseFigures = contenders.get(base);
    System.out.printf(
        "%n%-18s %9s %15s %8s  / %s%n", program, "median ms", "quartiles", "peak MB", base);
    contenders.forEach(
        (contender, figures) ->
            System.out.printf(
                Locale.ROOT,
                "  %-16s %9.1f %7.0f %7.0f %8.1f %7.2f%n",
                contender,
                figures.time(),
                figures.millis().getPercentile(25),
                figures.millis().getPercentile(75),
                figures.memory(),
                baseFigures == null ? Double.NaN : figures.time() / baseFigures.time()));
  }

  /** Returns whether no target was missed. */
  boolean conclude() {
    if (results.keySet().stream().anyMatch(Target.Subject.REAL_PROGRAMS::covers)) {
      printMeans();
    }
    System.out.println();
    boolean met = true;
    for (Target target : Target.ALL) {
      Target.Verdict verdict = target.judge(results);
      System.out.println(verdict.line());
      met &= !verdict.missed();
    }
    return met;
  }

  private void printMeans() {
    System.out.printf("%nreal programs, geometric mean of time / %s%n", base);
    for (Contender contender : Contender.values()) {
      Ratios ratios =
          Ratios.of(results, Target.Subject.REAL_PROGRAMS::covers, Figures::time, contender, base);
      if (!ratios.byProgram().isEmpty()) {
        System.out.printf(
            Locale.ROOT,
            "  %-16s %9.2f  of %d%n",
            contender,
            ratios.geometricMean(),
            ratios.byProgram().size());
      }
    }
  }
}
