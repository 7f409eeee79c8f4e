package dev.layersandbox.cli;

import dev.layersandbox.layers.tooling.Inspection;
import dev.layersandbox.layers.tooling.PlannedRun;
import dev.layersandbox.layers.tooling.RunRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/**
 * The options that choose layers, for a command that runs nothing, and so has no application's
 * arguments to tell from its own.
 */
class Selection {
  @Mixin CommandSpec sharedWithRun = OptionModel.of(RunOption.SELECTION);

  @Option(
      names = "-D",
      paramLabel = "NAME[=VALUE]",
      description = "Set a system property for the layer.")
  List<String> properties = new ArrayList<>();

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  private @Nullable RunOptions options;

  RunOptions options() {
    if (options == null) {
      options = OptionModel.values(command.commandLine().getParseResult());
    }
    return options;
  }

  @Nullable String mainClass() {
    return null;
  }

  /** If not, it does not matter which layer of a configuration is chosen. */
  boolean addsToALayer() {
    ParseResult parsed = command.commandLine().getParseResult();
    return mainClass() != null
        || !parsed.matchedOptions().stream()
            .map(OptionSpec::longestName)
            .allMatch(Set.of("--config", "--repository", "--format", "--json")::contains);
  }

  /** Does not return if the command had to be repeated in a JVM with more modules. */
  PlannedRun planWithItsJdkModules(RunRequest request) {
    Installation.files().forEach(request::input);
    PlannedRun run = new PlannedRun(request, Installation.repositories());
    SecondJvm.runIfNeeded(
        Inspection.missingJvmOptions(run),
        command.root().commandLine().getParseResult().originalArgs());
    return run;
  }

  RunRequest request() {
    String mainClass = mainClass();
    long mains = Stream.of(RunOption.MODULE, RunOption.JAR).filter(options()::has).count();
    if (mains + (mainClass == null ? 0 : 1) > 1) {
      throw new CommandLine.ParameterException(
          command.commandLine(), "Give only one of --module, --jar and a class name");
    }
    RunRequest request = options().request();
    properties.forEach(request::property);
    if (mainClass != null) {
      request.mainClass(mainClass);
    }
    return request;
  }

  /** The same, where the one word that is no option is the main class. */
  static final class ForPlanning extends Selection {
    @Parameters(arity = "0..1", paramLabel = "CLASS", description = "The main class.")
    @Nullable String mainClass;

    @Override
    @Nullable String mainClass() {
      return mainClass;
    }
  }
}
