package dev.layersandbox.benchmarks.scale;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** The best time of each operation on one input. */
final class Timings {
  final Map<String, Double> millis = new LinkedHashMap<>();
  private final Predicate<String> chosen;
  private final LongSupplier nanos;

  Timings(Predicate<String> chosen, LongSupplier nanos) {
    this.nanos = nanos;
    this.chosen = chosen;
  }

  boolean wants(String operation) {
    return chosen.test(operation);
  }

  /** Does nothing unless the operation is chosen. */
  <T> void ifWanted(String operation, Callable<T> work, Predicate<T> isRight) throws Exception {
    if (wants(operation)) {
      always(operation, work, isRight);
    }
  }

  /** For an operation that later ones build on. Throws if its result is wrong. */
  <T> T always(String operation, Callable<T> work, Predicate<T> isRight) throws Exception {
    long start = nanos.getAsLong();
    T result = work.call();
    double taken = (nanos.getAsLong() - start) / 1e6;
    if (!isRight.test(result)) {
      String text = String.valueOf(result);
      throw new IllegalStateException(
          operation + " gave a wrong result: " + text.substring(0, Math.min(text.length(), 2000)));
    }
    if (wants(operation)) {
      millis.merge(operation, taken, Math::min);
    }
    return result;
  }
}
