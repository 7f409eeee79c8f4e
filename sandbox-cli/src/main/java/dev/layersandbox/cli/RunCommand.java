package dev.layersandbox.cli;

import dev.layersandbox.layers.tooling.Launch;
import dev.layersandbox.layers.tooling.RunRequest;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;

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
  @Mixin Selection selection = new Selection();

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
    CommandLine parser = new CommandLine(command);
    RunArguments arguments = command.parse(given, parser);
    RunRequest request = command.request(arguments, parser.getParseResult());
    Launch launch = new Launch(request, Installation.repositories(), System.err::println);
    SecondJvm.runIfNeeded(arguments, launch);
    arguments.files.forEach(request::input);
    return new Application(launch, arguments.rest);
  }

  /** The parser is this command's, or that of one which has it as a mixin. */
  RunArguments parse(List<String> given, CommandLine parser) {
    parser.setExpandAtFiles(false).setPosixClusteredShortOptionsAllowed(false);
    PolicyFlags.addTo(parser.getCommandSpec());
    RunArguments arguments = new RunArguments(given, parser);
    parser.parseArgs(arguments.options.toArray(new String[0]));
    if (help) {
      parser.usage(System.out);
      System.exit(0);
    }
    return arguments;
  }

  RunRequest request(RunArguments arguments, ParseResult parsed) {
    RunRequest request = selection.flags(parsed);
    arguments.properties.forEach(request::property);
    for (Path file : Installation.files()) {
      request.input(file);
    }
    if (learnedFile != null) {
      request.learn(learnedFile);
    }
    if (selection.module == null
        && selection.jar == null
        && !arguments.rest.isEmpty()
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
