package dev.layersandbox.layers.graph;

import dev.layersandbox.layers.plan.Plan;
import dev.layersandbox.layers.spec.Printable;
import java.util.List;

/** A plan in Graphviz's language. */
public final class Dot extends Diagram {
  private Dot() {}

  public static String of(Plan plan) {
    Dot dot = new Dot();
    dot.line("digraph layers {");
    dot.line("  graph [rankdir=BT, labelloc=b, labeljust=l, style=rounded, fontname=Helvetica];");
    dot.line("  node [shape=box, fontname=Helvetica, fontsize=11];");
    dot.line("  edge [fontname=Helvetica, fontsize=9];");
    return dot.draw(plan) + "}\n";
  }

  /** Graphviz expands both backslash sequences and HTML entities in a quoted label. */
  @Override
  String escape(String name) {
    return Printable.of(name).replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;");
  }

  @Override
  void beginGroup(String id, String label) {
    line("  subgraph cluster_" + id + " {");
    line("  label=\"" + label + "\";");
  }

  @Override
  void endGroup() {
    line("  }");
  }

  @Override
  void node(String id, Shape shape, List<String> lines) {
    String label =
        shape == Shape.CLASS_PATH ? String.join("\\l", lines) + "\\l" : String.join("\\n", lines);
    String look =
        shape == Shape.LOADER
            ? "style=filled, fillcolor=lightsteelblue1"
            : shape == Shape.MODULE ? "style=rounded" : "shape=note";
    line("  " + id + " [label=\"" + label + "\", " + look + "];");
  }

  @Override
  void edge(String from, String to, Arrow arrow, String label) {
    String look =
        arrow == Arrow.PARENT
            ? "penwidth=2, weight=8"
            : arrow == Arrow.REQUIRES ? "style=dashed" : "color=gray, arrowhead=none";
    line("  " + from + " -> " + to + " [label=\"" + label + "\", " + look + "];");
  }
}
