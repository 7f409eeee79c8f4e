package dev.layersandbox.layers.spec;

/** A piece of text and where the user wrote it. */
public final class Placed {
  public final String text;
  public final String place;

  public Placed(String text, String place) {
    this.text = text;
    this.place = place;
  }

  @Override
  public String toString() {
    return text;
  }
}
