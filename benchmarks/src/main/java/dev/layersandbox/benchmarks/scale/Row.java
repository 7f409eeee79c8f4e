package dev.layersandbox.benchmarks.scale;

import java.util.Locale;

/** One operation's milliseconds at the two sizes, and the highest ratio that passes. */
record Row(String operation, double small, double large, int limit) {
  /** Below this many milliseconds, a ratio is noise. */
  private static final double NOTICEABLE = 10;

  boolean growsTooFast() {
    return large > small * limit && large >= NOTICEABLE;
  }

  @Override
  public String toString() {
    String verdict =
        growsTooFast() ? "GROWS TOO FAST" : large > small * limit ? "too short to judge" : "ok";
    return String.format(
        Locale.ROOT,
        "  %-18s %,10.1f %,10.1f %7.1f %6d  %s",
        operation,
        small,
        large,
        large / small,
        limit,
        verdict);
  }
}
