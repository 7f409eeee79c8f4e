package dev.layersandbox.layers;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that happened to a layer. Immutable, and only text, so it keeps no layer alive. */
public final class LayerEvent {
  /** What happened. */
  public enum Kind {
    DEPLOY,
    /** A new layer took the name, and the old one was retired. */
    REPLACE,
    UNDEPLOY,
    /** The class loaders of a retired layer were collected. */
    UNLOAD,
    DENIAL
  }

  private final Kind kind;
  private final String layer;
  private final Duration duration;
  private final @Nullable Denial denial;

  /** The sandbox makes these; the constructors are public for tests of listeners. */
  public LayerEvent(Kind kind, String layer, Duration duration) {
    this.kind = kind;
    this.layer = layer;
    this.duration = duration;
    this.denial = null;
  }

  public LayerEvent(Denial denial) {
    this.kind = Kind.DENIAL;
    this.layer = denial.layer();
    this.duration = Duration.ZERO;
    this.denial = denial;
  }

  public Kind kind() {
    return kind;
  }

  /** Returns the layer's name. */
  public String layer() {
    return layer;
  }

  /** Returns how long the change took or, for an unload, the time since retirement. */
  public Duration duration() {
    return duration;
  }

  public Optional<Denial> denial() {
    return Optional.ofNullable(denial);
  }

  /** Returns a line for a log, such as {@code replaced "en"}, or a denial's message. */
  @Override
  public String toString() {
    return denial != null
        ? denial.toString()
        : kind.name().toLowerCase(Locale.ROOT).replaceFirst("e?$", "ed") + " \"" + layer + "\"";
  }
}
