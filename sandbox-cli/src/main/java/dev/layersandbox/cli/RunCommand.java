package dev.layersandbox.cli;

import dev.layersandbox.layers.tooling.Launch;
import dev.layersandbox.layers.tooling.RunRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code sandbox run}. */
@Command(
    name = "run",
    header = "Run an application in layers.",
    customSynopsis = {
      "sandbox run [OPTIONS] (--module MODULE[/CLASS] | --jar FILE | CLASS) [ARGS]",
      "       sandbox run [OPTIONS] --config FILE [--] [ARGS]"
    },
    sortOptions = false,
    footer = {
      "",
      "All is denied unless granted. Each flag can be repeated, and has a --deny- twin that wins:",
      "  --allow-read=PATH       --allow-write=PATH      --allow-exec=PROGRAM",
      "  --allow-connect=HOST[:PORT]                     --allow-listen=HOST[:PORT]",
      "  --allow-env=NAME        --allow-property=NAME",
      "  --allow-exit  --allow-jvm  --allow-native  --allow-unsafe",
      "",
      "  -DNAME[=VALUE]   Set a system property for the layer.",
      "  -ea, -da, -esa   Switch assertions, as for java.",
      "  -JOPTION         Pass an option to the JVM, such as -J-Xmx1g.",
      "  @FILE            Read arguments from a file, as java does.",
      "",
      "Exits with the application's status, or 125 if it could not be started."
    })
final class RunCommand {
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

  @Option(names = "--allow-all", arity = "0", description = "Lift the policy of every layer.")
  boolean allowAll;

  @Option(
      names = "--learn",
      paramLabel = "FILE",
      description = "Run trusted code unconfined, and write the configuration that it needs.")
  @Nullable Path learnedFile;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /** Does not return if help was asked for, or if a second JVM ran the application. */
  static Application prepare(List<String> given) {
    RunCommand command = new RunCommand();
    CommandLine parser =
        new CommandLine(command)
            .setExpandAtFiles(false)
            .setPosixClusteredShortOptionsAllowed(false);
    PolicyFlags.addTo(parser.getCommandSpec());
    RunArguments arguments = new RunArguments(given, parser);
    parser.parseArgs(arguments.options.toArray(new String[0]));
    if (command.help) {
      parser.usage(System.out);
      System.exit(0);
    }
    RunRequest request = command.request(arguments);
    PolicyFlags.apply(parser.getParseResult(), request);

    for (Path file : Installation.files()) {
      request.input(file);
    }
    Launch launch = new Launch(request, Installation.repositories(), System.err::println);
    SecondJvm.runIfNeeded(arguments, launch);
    arguments.files.forEach(request::input);
    return new Application(launch, arguments.rest);
  }

  private RunRequest request(RunArguments arguments) {
    RunRequest request = new RunRequest(configuration, layer);
    repositories.forEach(request::repository);
    // As under java, the last one counts.
    if (!classPaths.isEmpty()) {
      request.classPath(classPaths.get(classPaths.size() - 1));
    }
    if (!modulePaths.isEmpty()) {
      request.modulePath(modulePaths.get(modulePaths.size() - 1));
    }
    addModules.forEach(request::addModules);
    opens.forEach(text -> request.directive("opens", text));
    exports.forEach(text -> request.directive("exports", text));
    reads.forEach(text -> request.directive("reads", text));
    arguments.properties.forEach(request::property);
    if (allowAll) {
      request.allowAll();
    }
    if (learnedFile != null) {
      request.learn(learnedFile);
    }
    if (module != null) {
      request.mainModule(module);
    } else if (jar != null) {
      request.mainJar(jar);
    } else if (!arguments.rest.isEmpty()
        && (!request.hasMain()
            || (!arguments.separated && isQualifiedClassName(arguments.rest.get(0))))) {
      request.mainClass(arguments.rest.remove(0));
    }
    return request;
  }

  /**
   * Beside a configuration's own main, only a word like {@code com.x.Tool} is taken for a class.
   */
  private static boolean isQualifiedClassName(String word) {
    return word.matches("(\\p{Ll}[\\p{L}\\d_]*\\.)+\\p{Lu}[\\p{L}\\d_$]*\\p{Ll}[\\p{L}\\d_$]*");
  }
}
