package dev.layersandbox.cli;

import dev.layersandbox.layers.tooling.Inspection;
import dev.layersandbox.layers.tooling.PlannedRun;
import dev.layersandbox.layers.tooling.RunRequest;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sandbox check}. */
@Command(
    name = "check",
    header = "List the errors, warnings and repairs of a run, without running any code.",
    sortOptions = false,
    footer = {
      "",
      "Also takes the --allow- and --deny- flags of run.",
      "Exits with 0 if there are only notes, 1 for errors or warnings, 2 if it could not check."
    })
final class CheckCommand implements Callable<Integer> {
  @Mixin Selection.ForPlanning selection = new Selection.ForPlanning();

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Mixin Help help = new Help();

  @Override
  public Integer call() {
    PlannedRun run = selection.planWithItsJdkModules(request());
    Inspection.check(run, Installation.repositories());
    System.out.print(json ? run.findingsAsJson() : run.findingsAsText());
    return run.errors().isEmpty() && run.warnings().isEmpty() ? 0 : Main.FOUND_SOMETHING;
  }

  private RunRequest request() {
    Path configuration = selection.options().path(RunOption.CONFIG);
    if (configuration == null || selection.addsToALayer()) {
      return selection.request();
    }
    RunRequest request = RunRequest.ofWholeFile(configuration);
    selection.options().addRepositories(request);
    return request;
  }
}
