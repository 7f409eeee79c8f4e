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

  /** Whether it lets code link to a package that the JDK or the host does not export. */
  public boolean revealsInternals() {
    return source.loader == null
        && kind != Directive.Kind.READS
        && !source.descriptor.isAutomatic()
        && source.descriptor.exports().stream()
            .noneMatch(exports -> !exports.isQualified() && exports.source().equals(packageName));
  }
}
