package dev.layersandbox.layers.tooling;

import dev.layersandbox.layers.graph.Dot;
import dev.layersandbox.layers.graph.GraphJson;
import dev.layersandbox.layers.graph.Mermaid;
import dev.layersandbox.layers.graph.TextTree;
import dev.layersandbox.layers.spec.Problem;
import java.util.List;

/** Draws the plan of a run. */
public final class Graph {
  private Graph() {}

  public static String draw(PlannedRun run, String format) {
    run.throwIfAnyError();
    switch (format) {
      case "text":
        return TextTree.of(run.plan);
      case "dot":
        return Dot.of(run.plan);
      case "mermaid":
        return Mermaid.of(run.plan);
      case "json":
        return GraphJson.of(run.plan);
      default:
        throw new Problem("--format", "there is no format \"" + format + "\"")
            .suggest(format, List.of("text", "dot", "mermaid", "json"))
            .exception();
    }
  }
}
