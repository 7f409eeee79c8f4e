package dev.layersandbox.benchmarks.launch;

import org.openjdk.jmh.util.ListStatistics;

/** The samples of one contender on one program. */
record Figures(ListStatistics millis, ListStatistics megabytes) {
  Figures() {
    this(new ListStatistics(), new ListStatistics());
  }

  void add(Launch.Sample sample) {
    millis.addValue(sample.millis());
    if (!Double.isNaN(sample.peakMegabytes())) {
      megabytes.addValue(sample.peakMegabytes());
    }
  }

  double time() {
    return millis.getPercentile(50);
  }

  /** Returns NaN if it was not measured. */
  double memory() {
    return megabytes.getPercentile(50);
  }
}
