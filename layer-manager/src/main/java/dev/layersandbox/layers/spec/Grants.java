package dev.layersandbox.layers.spec;

/** A layer's policy as it was stated. Immutable. */
public final class Grants {
  public static final Grants ALL = new Grants(true);
  public static final Grants NONE = new Grants(false);

  /** What a layer that states no policy has. */
  public static final Grants UNSTATED = new Grants(false);

  public final boolean all;

  private Grants(boolean all) {
    this.all = all;
  }
}
