package dev.layersandbox.benchmarks.launch;

import static dev.layersandbox.benchmarks.launch.Contender.JBOSS;
import static dev.layersandbox.benchmarks.launch.Contender.SANDBOX;
import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.benchmarks.launch.Target.Bound;
import dev.layersandbox.benchmarks.launch.Target.Subject;
import dev.layersandbox.benchmarks.launch.Target.Verdict;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TargetTest {
  private final Map<Program, Map<Contender, Figures>> results =
      Map.of(
          Program.HELLO, Map.of(SANDBOX, times(100), JBOSS, times(50)),
          Program.H2, Map.of(SANDBOX, times(100, 9000, 90), JBOSS, times(100)),
          Program.RHINO, Map.of(SANDBOX, times(100), JBOSS, times(900)),
          Program.GROOVY, Map.of(SANDBOX, times(100)));

  @Test
  void realProgramsAreJudgedByTheGeometricMeanOfMediansThatBothHave() {
    Verdict verdict =
        new Target(Subject.REAL_PROGRAMS, JBOSS, SANDBOX, Bound.AT_LEAST, 2).judge(results);

    assertThat(verdict.missed()).isFalse();
    assertThat(verdict.line())
        .startsWith("met")
        .endsWith("3.00  (mean of 2: 3.00, worst: h2 1.00)");
  }

  @Test
  void oneSlowFirstLaunchMissesTheTarget() {
    Verdict verdict =
        new Target(Subject.FIRST_LAUNCH, SANDBOX, JBOSS, Bound.AT_MOST, 1).judge(results);

    assertThat(verdict.missed()).isTrue();
    assertThat(verdict.line()).startsWith("MISSED").endsWith("0.61, worst: hello 2.00)");
  }

  @Test
  void memoryThatWasNotMeasuredIsNotCalledMet() {
    Target target = new Target(Subject.PEAK_MEMORY, SANDBOX, JBOSS, Bound.AT_MOST, 1);

    assertThat(target.judge(results).line()).startsWith("not run");
  }

  private static Figures times(double... millis) {
    Figures figures = new Figures();
    for (double each : millis) {
      figures.add(new Launch.Sample(each, Double.NaN));
    }
    return figures;
  }
}
