package dev.layersandbox.layers;

/** Something that keeps a retired layer in memory. Immutable, and only text. */
public final class Pin {
  private final String layer;
  private final String holder;
  private final boolean soft;

  /** The sandbox makes these; the constructor is public for tests. */
  public Pin(String layer, String holder, boolean soft) {
    this.layer = layer;
    this.holder = holder;
    this.soft = soft;
  }

  /** Returns the name of the retired layer. */
  public String layer() {
    return layer;
  }

  /** Says what holds it, and what to do about that. */
  public String holder() {
    return holder;
  }

  /** Whether the holder is a cache that lets go when memory is short, and so no leak. */
  public boolean isSoft() {
    return soft;
  }

  @Override
  public String toString() {
    return "layer \"" + layer + (soft ? "\" is softly held: " : "\" is held: ") + holder;
  }
}
