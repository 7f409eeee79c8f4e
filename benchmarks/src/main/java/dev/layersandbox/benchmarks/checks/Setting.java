package dev.layersandbox.benchmarks.checks;

/** Who performs the operations, and what watches them. Each has a JVM of its own. */
enum Setting {
  JAVA("java", 0),
  SECURITY_MANAGER("SecurityManager", 0),
  ONE("1 policy", 1),
  WIDE("1 policy, 1,000 grants and jars", 1),
  TEN("10 policies", 10),
  THOUSAND("1,000 policies", Guest.MANY),
  LIBRARY("10 policies, through a library", 10),
  HOST("10 policies, host code", 10);

  final String title;
  final int layers;

  Setting(String title, int layers) {
    this.title = title;
    this.layers = layers;
  }

  /** Returns the most that this may add, as a multiple of what the SecurityManager adds. */
  double target() {
    return layers == 1 ? 0.5 : 2;
  }
}
