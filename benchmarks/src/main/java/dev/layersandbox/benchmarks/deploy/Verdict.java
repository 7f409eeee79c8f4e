package dev.layersandbox.benchmarks.deploy;

/** The line that ends a table. */
final class Verdict {
  private Verdict() {}

  static boolean print(boolean met, String figure) {
    System.out.println("  " + (met ? "met" : "MISSED") + ": " + figure);
    return met;
  }
}
