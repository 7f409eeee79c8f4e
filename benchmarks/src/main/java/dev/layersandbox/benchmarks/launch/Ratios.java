package dev.layersandbox.benchmarks.launch;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** One contender's figure divided by another's, for each program where both were measured. */
record Ratios(Map<Program, Double> byProgram) {
  static Ratios of(
      Map<Program, Map<Contender, Figures>> results,
      Predicate<Program> programs,
      ToDoubleFunction<Figures> figure,
      Contender over,
      Contender under) {
    Map<Program, Double> ratios = new EnumMap<>(Program.class);
    results.forEach(
        (program, figures) -> {
          Figures above = figures.get(over);
          Figures below = figures.get(under);
          if (programs.test(program) && above != null && below != null) {
            ratios.put(program, figure.applyAsDouble(above) / figure.applyAsDouble(below));
          }
        });
    ratios.values().removeIf(ratio -> ratio.isNaN());
    return new Ratios(ratios);
  }

  double geometricMean() {
    return Math.exp(byProgram.values().stream().mapToDouble(Math::log).average().orElseThrow());
  }

  Map.Entry<Program, Double> lowest() {
    return Collections.min(byProgram.entrySet(), Map.Entry.comparingByValue());
  }

  Map.Entry<Program, Double> highest() {
    return Collections.max(byProgram.entrySet(), Map.Entry.comparingByValue());
  }
}
