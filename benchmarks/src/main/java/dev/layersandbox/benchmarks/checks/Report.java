package dev.layersandbox.benchmarks.checks;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Prints what each setting adds to an operation, and judges that against the targets. */
final class Report {
  static final int JUDGED_DEPTH = 100;

  /** Two JVMs that do the same work differ by this much, and by as much as the second figure. */
  private static final double NOISE_RATIO = 1.1;

  private static final double NOISE_NANOS = 50;

  /** The SecurityManager, and plain {@code java} of the same JDK. */
  record Peer(SubjectJvm guarded, SubjectJvm plain) {}

  private final SubjectJvm plain;
  private final @Nullable Peer peer;
  private final List<SubjectJvm> ours;
  private boolean met = true;

  Report(SubjectJvm plain, @Nullable Peer peer, List<SubjectJvm> ours) {
    this.plain = plain;
    this.peer = peer;
    this.ours = ours;
  }

  boolean isMet() {
    return met;
  }

  void print(Operation operation, int depth) {
    double base = plain.nanos(operation, depth);
    double resolution = operation.resolution == null ? 0 : plain.nanos(operation.resolution, depth);
    double peerAdds =
        peer == null
            ? Double.NaN
            : peer.guarded.nanos(operation, depth) - peer.plain.nanos(operation, depth);
    System.out.printf(
        Locale.ROOT,
        "%n%-36s%9s%13s%9s%n",
        operation.name().toLowerCase(Locale.ROOT) + " at depth " + depth,
        "adds, ns",
        operation.resolution == null ? "" : "less path",
        operation.isGranted && peer != null ? "ratio" : "");
    row("java takes", base, "");
    if (operation.resolution != null) {
      row("finding the real path takes", resolution, "");
    }
    if (peer != null) {
      row(Setting.SECURITY_MANAGER.title, peerAdds, "");
    }
    boolean judged = operation.isGranted && depth == JUDGED_DEPTH;
    SubjectJvm ten = null;
    for (SubjectJvm jvm : ours) {
      double adds = jvm.nanos(operation, depth) - base;
      // The host's paths need not be resolved, so nothing is taken off for them.
      double net = jvm.setting == Setting.HOST ? adds : adds - resolution;
      String rest = format("%13s", operation.resolution == null ? "" : Math.round(net));
      if (operation.isGranted && peer != null) {
        double target = jvm.setting.target();
        rest += format("%9.2f", net / peerAdds);
        rest += judged ? verdict(net <= target * peerAdds, "at most " + target) : "";
      }
      if (jvm.setting == Setting.THOUSAND && ten != null) {
        double few = ten.nanos(operation, depth);
        double many = jvm.nanos(operation, depth);
        rest += format("; takes %.2f of the time with 10", many / few);
        rest += judged ? verdict(many <= few * NOISE_RATIO + NOISE_NANOS, "no slower") : "";
      }
      ten = jvm.setting == Setting.TEN ? jvm : ten;
      row(jvm.setting.title, adds, rest);
    }
  }

  private String verdict(boolean holds, String target) {
    met &= holds;
    return (holds ? "  met (" : "  MISSED (") + target + ")";
  }

  private static void row(String title, double nanos, String rest) {
    System.out.println(format("  %-34s%9.0f%s", title, nanos, rest).stripTrailing());
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
