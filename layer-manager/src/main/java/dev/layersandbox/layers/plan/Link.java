package dev.layersandbox.layers.plan;

import dev.layersandbox.layers.spec.Directive;
import org.jspecify.annotations.Nullable;

/** A directive whose two ends have been found. */
public final class Link {
  public final Directive.Kind kind;
  public final PlannedModule source;
  public final String packageName;

  /** Null for the class paths of {@link #layer}. */
  public final @Nullable PlannedModule target;

  /** The layer that asked for the link. */
  public final LayerPlan layer;

  Link(
      Directive.Kind kind,
      PlannedModule source,
      String packageName,
      @Nullable PlannedModule target,
      LayerPlan layer) {
    this.kind = kind;
    this.source = source;
    this.packageName = packageName;
    this.target = target;
    this.layer = layer;
  }
}
