package dev.layersandbox.layers.graph;

import dev.layersandbox.layers.plan.Plan;
import dev.layersandbox.layers.spec.Printable;
import java.util.List;
import java.util.regex.Pattern;

/** A plan as a Mermaid flowchart. */
public final class Mermaid extends Diagram {
  /**
   * A label is searched for directives, Markdown, HTML, icons and formulas, so little may stay. Not
   * even a space, as in "direction LR", nor the dot that makes a link of "www.".
   */
  private static final Pattern MEANINGFUL = Pattern.compile("[^A-Za-z0-9./-]|^-|(?i)(?<=www)\\.");

  private Mermaid() {}

  public static String of(Plan plan) {
    Mermaid mermaid = new Mermaid();
    mermaid.line("flowchart BT");
    return mermaid.draw(plan);
  }

  @Override
  String escape(String name) {
    return MEANINGFUL
        .matcher(Printable.of(name))
        .replaceAll(found -> "#" + found.group().codePointAt(0) + ";");
  }

  @Override
  void beginGroup(String id, String label) {
    line("  subgraph " + id + " [\"" + label + "\"]");
  }

  @Override
  void endGroup() {
    line("  end");
  }

  @Override
  void node(String id, Shape shape, List<String> lines) {
    String label = "\"" + String.join("<br>", lines) + "\"";
    String form = shape == Shape.LOADER ? "[%s]" : shape == Shape.MODULE ? "(%s)" : "[[%s]]";
    line("  " + id + String.format(form, label));
  }

  @Override
  void edge(String from, String to, Arrow arrow, String label) {
    String link = arrow == Arrow.PARENT ? "==>" : arrow == Arrow.REQUIRES ? "-.->" : "---";
    line("  " + from + " " + link + (label.isEmpty() ? "" : "|" + label + "|") + " " + to);
  }
}
