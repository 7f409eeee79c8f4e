package dev.layersandbox.layers;

import dev.layersandbox.layers.spec.Grants;

/** What a layer may do. Immutable. */
public final class Policy {
  final Grants grants;

  private Policy(Grants grants) {
    this.grants = grants;
  }

  /** Lifts every limit. */
  public static Policy all() {
    return new Policy(Grants.ALL);
  }

  /** Grants nothing. */
  public static Policy none() {
    return new Policy(Grants.NONE);
  }
}
