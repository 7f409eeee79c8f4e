package dev.layersandbox.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.layersandbox.layers.tooling.Graph;
import dev.layersandbox.layers.tooling.PlannedRun;
import dev.layersandbox.layers.tooling.RunRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** {@code sandbox graph}. */
@Command(
    name = "graph",
    header = "Draw the layers, loaders, modules and jars of a run, without running any code.",
    sortOptions = false,
    footer = {"", "Also takes the --allow- and --deny- flags of run."})
final class GraphCommand implements Callable<Integer> {
  @Mixin Selection.ForPlanning selection = new Selection.ForPlanning();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), dot or mermaid.")
  @Nullable String format;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Mixin Help help = new Help();

  @Override
  public Integer call() throws IOException {
    if (json && format != null) {
      throw new ParameterException(
          selection.command.commandLine(), "Give only one of --format and --json");
    }
    Path configuration = selection.options().path(RunOption.CONFIG);
    if (configuration != null && !selection.addsToALayer()) {
      selection.options().add(RunOption.LAYER, RunRequest.anyLayerOf(configuration));
    }
    String chosen = json ? "json" : format == null ? "text" : format;
    String graph =
        Graph.draw(new PlannedRun(selection.request(), Installation.repositories()), chosen);
    if (chosen.equals("text")) {
      System.out.print(graph);
    } else {
      // The programs that read these expect UTF-8, whatever the terminal has.
      System.out.write(graph.getBytes(UTF_8));
    }
    return 0;
  }
}
