package dev.layersandbox.layers;

import dev.layersandbox.layers.runtime.Deployment;
import java.util.List;

/** The result of replacing layers. Immutable. */
public final class Replacement {
  private final List<Layer> layers;
  private final Retirement retirement;

  Replacement(Deployment.Outcome outcome) {
    layers = Layer.of(outcome.layers);
    retirement = new Retirement(outcome.retired);
  }

  /** Returns the spec's new layer, or the first of a configuration's. */
  public Layer layer() {
    return layers.get(0);
  }

  /** Returns every new layer, rebuilt descendants included, parents first. */
  public List<Layer> layers() {
    return layers;
  }

  /** Returns the retirement of the old layers. */
  public Retirement retirement() {
    return retirement;
  }
}
