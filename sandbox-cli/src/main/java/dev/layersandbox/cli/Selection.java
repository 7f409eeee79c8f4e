package dev.layersandbox.cli;

import dev.layersandbox.layers.tooling.Inspection;
import dev.layersandbox.layers.tooling.PlannedRun;
import dev.layersandbox.layers.tooling.RunRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/** The options that choose layers, which {@code run} shares with the commands that only plan. */
class Selection {
  @Option(
      names = {"-m", "--module"},
      paramLabel = "MODULE[/CLASS]",
      description = "Run a module.")
  @Nullable String module;

  @Option(
      names = {"-jar", "--jar"},
      paramLabel = "FILE",
      description = "Run a jar's Main-Class.")
  @Nullable String jar;

  @Option(names = "--config", paramLabel = "FILE", description = "Read layers from a JSON file.")
  @Nullable Path configuration;

  @Option(
      names = "--layer",
      paramLabel = "NAME",
      description = "The layer to run and add flags to.")
  @Nullable String layer;

  @Option(
      names = "--repository",
      paramLabel = "DIR",
      description = "Search this store or directory of jars first.")
  List<Path> repositories = new ArrayList<>();

  @Option(
      names = {"-cp", "-classpath", "--class-path"},
      paramLabel = "PATH",
      description = "Jars and class directories.")
  List<String> classPaths = new ArrayList<>();

  @Option(
      names = {"-p", "--module-path"},
      paramLabel = "PATH",
      description = "Modules and directories of modules.")
  List<String> modulePaths = new ArrayList<>();

  @Option(
      names = "--add-modules",
      paramLabel = "NAMES",
      description = "More root modules, or ALL-MODULE-PATH.")
  List<String> addModules = new ArrayList<>();

  @Option(names = "--add-opens", paramLabel = "M/P=TARGET", description = "Open a package.")
  List<String> opens = new ArrayList<>();

  @Option(names = "--add-exports", paramLabel = "M/P=TARGET", description = "Export a package.")
  List<String> exports = new ArrayList<>();

  @Option(
      names = "--add-reads",
      paramLabel = "M=TARGET",
      description = "Let a module read another.")
  List<String> reads = new ArrayList<>();

  @Option(
      names = "--delegation",
      paramLabel = "ORDER",
      description = "layer, parent-first or child-first.")
  @Nullable String delegation;

  @Option(
      names = "--ext-dirs",
      paramLabel = "DIRS",
      description = "Directories of jars for the platform (extension) loader.")
  List<String> extensionDirectories = new ArrayList<>();

  @Option(names = "--allow-all", arity = "0", description = "Lift the policy of every layer.")
  boolean allowAll;

  /** Returns all that the options say. */
  final RunRequest flags(ParseResult parsed) {
    RunRequest request = new RunRequest(configuration, layer);
    repositories.forEach(request::repository);
    // As under java, the last one counts.
    if (!classPaths.isEmpty()) {
      request.classPath(classPaths.get(classPaths.size() - 1));
    }
    if (!modulePaths.isEmpty()) {
      request.modulePath(modulePaths.get(modulePaths.size() - 1));
    }
    if (delegation != null) {
      request.delegation(delegation);
    }
    extensionDirectories.forEach(request::extensionDirectories);
    addModules.forEach(request::addModules);
    opens.forEach(text -> request.directive("opens", text));
    exports.forEach(text -> request.directive("exports", text));
    reads.forEach(text -> request.directive("reads", text));
    if (allowAll) {
      request.allowAll();
    }
    if (module != null) {
      request.mainModule(module);
    } else if (jar != null) {
      request.mainJar(jar);
    }
    PolicyFlags.apply(parsed, request);
    return request;
  }

  /**
   * For a command that runs nothing, and so has no application's arguments to tell from its own.
   */
  static class WithoutClass extends Selection {
    @Option(
        names = "-D",
        paramLabel = "NAME[=VALUE]",
        description = "Set a system property for the layer.")
    List<String> properties = new ArrayList<>();

    @SuppressWarnings("NullAway.Init") // picocli sets it.
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    /** Gives the policy flags to each subcommand that has these options. */
    static CommandLine withPolicyFlags(CommandLine parser) {
      for (CommandLine subcommand : parser.getSubcommands().values()) {
        for (CommandSpec mixin : subcommand.getCommandSpec().mixins().values()) {
          if (mixin.userObject() instanceof WithoutClass) {
            PolicyFlags.addTo(subcommand.getCommandSpec());
          }
        }
      }
      return parser;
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
      if ((module == null ? 0 : 1) + (jar == null ? 0 : 1) + (mainClass == null ? 0 : 1) > 1) {
        throw new CommandLine.ParameterException(
            command.commandLine(), "Give only one of --module, --jar and a class name");
      }
      RunRequest request = flags(command.commandLine().getParseResult());
      properties.forEach(request::property);
      if (mainClass != null) {
        request.mainClass(mainClass);
      }
      return request;
    }
  }

  /** The same, where the one word that is no option is the main class. */
  static final class ForPlanning extends WithoutClass {
    @Parameters(arity = "0..1", paramLabel = "CLASS", description = "The main class.")
    @Nullable String mainClass;

    @Override
    @Nullable String mainClass() {
      return mainClass;
    }
  }
}
