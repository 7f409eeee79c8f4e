package dev.layersandbox.layers.plan;

import dev.layersandbox.layers.jvm.Jdk;
import dev.layersandbox.layers.spec.Problems;
import dev.layersandbox.layers.spec.Right;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The plan of the layers that are deployed together. Only one without errors may be deployed. */
public final class Plan {
  /** Parents come before their children. */
  public final List<LayerPlan> layers = new ArrayList<>();

  public final List<Link> links = new ArrayList<>();
  public final Problems problems = new Problems();

  /** JDK modules that are needed but that this JVM was started without. Each is also an error. */
  public final Set<String> unresolvedJdkModules = new TreeSet<>();

  private @Nullable Fingerprints fingerprints;

  Plan() {}

  /** Returns the digests of its artifacts, which are read when they are first asked for. */
  public Fingerprints fingerprints() {
    if (fingerprints == null) {
      fingerprints = new Fingerprints();
    }
    return fingerprints;
  }

  /** Whether a lock had the digests of its artifacts checked. */
  public boolean isLocked() {
    return !layers.isEmpty() && layers.get(0).blueprint.lock != null;
  }

  /** Throws if a file was touched since it was checked against a lock. For once all are open. */
  public void checkUnchanged() {
    if (fingerprints != null) {
      fingerprints.checkUnchanged();
    }
  }

  /** Whether this JVM leaves its internals open to layers of which none is trusted with them. */
  public boolean needsStrongEncapsulation() {
    return Jdk.permitsIllegalAccess()
        && layers.stream().noneMatch(layer -> layer.definition.policy.has(Right.UNSAFE));
  }
}
