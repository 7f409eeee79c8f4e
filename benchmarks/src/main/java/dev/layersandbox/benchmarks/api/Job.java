package dev.layersandbox.benchmarks.api;

/** What the benchmarks share with their plugins. */
public interface Job {
  String run(String input) throws Exception;
}
