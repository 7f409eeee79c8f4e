package dev.layersandbox.benchmarks.launch;

import static dev.layersandbox.benchmarks.launch.Contender.JAVA_CP;
import static dev.layersandbox.benchmarks.launch.Contender.JAVA_P;
import static dev.layersandbox.benchmarks.launch.Contender.JBOSS;
import static dev.layersandbox.benchmarks.launch.Contender.LAYRRY;
import static dev.layersandbox.benchmarks.launch.Contender.SANDBOX;
import static dev.layersandbox.benchmarks.launch.Contender.SANDBOX_EMPTY;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A bound on one contender's figure divided by another's. */
record Target(Subject subject, Contender over, Contender under, Bound bound, double limit) {
  static final List<Target> ALL =
      List.of(
          new Target(Subject.REAL_PROGRAMS, JBOSS, SANDBOX, Bound.AT_LEAST, 2),
          new Target(Subject.REAL_PROGRAMS, LAYRRY, SANDBOX, Bound.AT_LEAST, 2),
          new Target(Subject.REAL_PROGRAMS, JAVA_CP, SANDBOX, Bound.AT_LEAST, 1.3),
          new Target(Subject.HELLO, JBOSS, SANDBOX, Bound.AT_LEAST, 3),
          new Target(Subject.HELLO, LAYRRY, SANDBOX, Bound.AT_LEAST, 3),
          new Target(Subject.HELLO, SANDBOX, JAVA_P, Bound.AT_MOST, 1.2),
          new Target(Subject.FIRST_LAUNCH, SANDBOX_EMPTY, JBOSS, Bound.AT_MOST, 1),
          new Target(Subject.PEAK_MEMORY, SANDBOX, JAVA_CP, Bound.AT_MOST, 1.15));

  enum Subject {
    REAL_PROGRAMS,
    HELLO,
    FIRST_LAUNCH,
    PEAK_MEMORY;

    boolean covers(Program program) {
      return switch (this) {
        case REAL_PROGRAMS -> !program.isHello();
        case HELLO -> program.isHello();
        case FIRST_LAUNCH, PEAK_MEMORY -> true;
      };
    }

    double figure(Figures figures) {
      return this == PEAK_MEMORY ? figures.memory() : figures.time();
    }
  }

  enum Bound {
    AT_LEAST,
    AT_MOST
  }

  /** A target that was not measured is not missed. */
  record Verdict(boolean missed, String line) {}

  /** The real programs are judged by their geometric mean, and all else by the worst program. */
  Verdict judge(Map<Program, Map<Contender, Figures>> results) {
    String goal = "%s: %s / %s %s %s".formatted(words(subject), over, under, words(bound), limit);
    Ratios ratios = Ratios.of(results, subject::covers, subject::figure, over, under);
    if (ratios.byProgram().isEmpty()) {
      return new Verdict(false, "not run  " + goal);
    }
    Map.Entry<Program, Double> worst = bound == Bound.AT_LEAST ? ratios.lowest() : ratios.highest();
    double judged = subject == Subject.REAL_PROGRAMS ? ratios.geometricMean() : worst.getValue();
    boolean missed = bound == Bound.AT_LEAST ? judged < limit : judged > limit;
    return new Verdict(
        missed,
        String.format(
            Locale.ROOT,
            "%-8s %-50s %5.2f  (mean of %d: %.2f, worst: %s %.2f)",
            missed ? "MISSED" : "met",
            goal,
            judged,
            ratios.byProgram().size(),
            ratios.geometricMean(),
            worst.getKey(),
            worst.getValue()));
  }

  private static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
