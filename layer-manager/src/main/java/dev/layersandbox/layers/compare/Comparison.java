package dev.layersandbox.layers.compare;

import dev.layersandbox.layers.plan.Plan;
import java.nio.file.Path;
import java.util.List;

/** The classic world beside the layered one. Immutable. */
public final class Comparison {
  /** One parent-first layer: its platform loader is Ext, and its app loader is App. */
  public final Plan classic;

  /** May have errors, which are then among the findings. */
  public final Plan layered;

  /** What Ext searches, in order. */
  public final List<Path> extensions;

  /** What App searches, in order. */
  public final List<Path> classPath;

  /** The jar with the gravest findings comes first. */
  public final List<JarFindings> jars;

  /** Classes that are referred to but are in neither world: optional dependencies, as a rule. */
  public final List<String> absentClasses;

  Comparison(
      Plan classic,
      Plan layered,
      List<Path> extensions,
      List<Path> classPath,
      List<JarFindings> jars,
      List<String> absentClasses) {
    this.classic = classic;
    this.layered = layered;
    this.extensions = List.of(extensions.toArray(new Path[0]));
    this.classPath = List.of(classPath.toArray(new Path[0]));
    this.jars = List.of(jars.toArray(new JarFindings[0]));
    this.absentClasses = List.of(absentClasses.toArray(new String[0]));
  }

  public long count(Finding.Severity severity) {
    return jars.stream()
        .flatMap(jar -> jar.findings.stream())
        .filter(finding -> finding.severity == severity)
        .count();
  }

  /** Whether something would fail, or behave differently in the two worlds. */
  public boolean matters() {
    return count(Finding.Severity.FAILS) + count(Finding.Severity.DIFFERS) > 0;
  }
}
