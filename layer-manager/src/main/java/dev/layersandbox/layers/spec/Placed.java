package dev.layersandbox.layers.spec;

/** A piece of text and where the user wrote it. */
public final class Placed {
  public final String text;
  public final String place;

  /** The text before any relative path in it was resolved. */
  public final String asWritten;

  public Placed(String text, String place) {
    this(text, place, text);
  }

  Placed(String text, String place, String asWritten) {
    this.asWritten = asWritten;
    this.text = text;
    this.place = place;
  }

  @Override
  public String toString() {
    return text;
  }
}
