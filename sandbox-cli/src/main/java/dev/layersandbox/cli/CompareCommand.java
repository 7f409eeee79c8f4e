package dev.layersandbox.cli;

import dev.layersandbox.layers.tooling.Compare;
import dev.layersandbox.layers.tooling.Inspection;
import dev.layersandbox.layers.tooling.PlannedRun;
import dev.layersandbox.layers.tooling.RunRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Stack;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code sandbox compare}. */
@Command(
    name = "compare",
    header = "Set the classic Ext and App loaders beside the layers, and list what differs.",
    customSynopsis = {
      "sandbox compare [OPTIONS] --config FILE [--run [-- ARGS]]",
      "       sandbox compare [OPTIONS] [java] JAVA-ARGUMENTS"
    },
    sortOptions = false,
    preprocessor = CompareCommand.JavaWords.class,
    footer = {
      "",
      "Also takes -D, -J, @FILE and the --allow- and --deny- flags of run. Other JVM options are ignored.",
      "Exits with 1 if something would fail or behave differently, 2 if it could not compare."
    })
final class CompareCommand implements Callable<Integer> {
  @Mixin CommandSpec selection = OptionModel.of(RunOption.SELECTION);

  @Option(names = "--run", description = "Also run the program both ways, under its policy.")
  boolean run;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "End each run after this long. The default is 60.")
  int timeout = 60;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write a page with both loader graphs.")
  @Nullable Path html;

  @Option(names = "--json", description = "Print JSON, with every finding.")
  boolean json;

  @Mixin Help help = new Help();

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  CommandSpec command;

  @SuppressWarnings("NullAway.Init") // JavaWords sets it.
  private RunArguments arguments;

  @Override
  public Integer call() {
    if (timeout < 1) {
      throw new CommandLine.ParameterException(
          command.commandLine(), "--timeout must be 1 or more");
    }
    RunOptions options = OptionModel.values(command.commandLine().getParseResult());
    RunRequest request = new RunCommand(arguments, options).request();
    arguments.files.forEach(request::input);
    PlannedRun planned = new PlannedRun(request, Installation.repositories());
    SecondJvm.runIfNeeded(
        Inspection.missingJvmOptions(planned),
        command.root().commandLine().getParseResult().originalArgs());
    Compare compare = new Compare(planned);
    if (run) {
      List<String> launcher = new ArrayList<>(arguments.jvmOptions);
      launcher.addAll(List.of("-jar", System.getProperty("java.class.path"), "run"));
      arguments.files.forEach(file -> launcher.add("--deny-write=" + file));
      compare.runBothWays(
          launcher, arguments.forSecondJvm, arguments.rest, Duration.ofSeconds(timeout));
    }
    System.out.print(json ? compare.asJson() : compare.asText());
    if (html != null) {
      compare.writePage(html);
    }
    return compare.foundSomething() ? Main.FOUND_SOMETHING : 0;
  }

  /**
   * Leaves the parser only the options. The command's own long ones count even after the main, up
   * to {@code --}; all else there is the application's.
   */
  static final class JavaWords implements CommandLine.IParameterPreprocessor {
    @Override
    @SuppressWarnings("JdkObsolete") // picocli chose the Stack.
    public boolean preprocess(
        Stack<String> words, CommandSpec command, ArgSpec none, Map<String, Object> info) {
      Set<OptionSpec> own = new HashSet<>(command.options());
      command.mixins().values().forEach(mixin -> own.removeAll(mixin.options()));
      List<String> options = new ArrayList<>();
      List<String> ofRun = new ArrayList<>();
      while (!words.isEmpty()) {
        String word = words.pop();
        OptionSpec option = command.optionsMap().get(word.split("=", 2)[0]);
        if (option != null
            && own.contains(option)
            && !option.usageHelp()
            && !ofRun.contains("--")) {
          options.add(word);
          if (option.arity().min() > 0 && !word.contains("=") && !words.isEmpty()) {
            options.add(words.pop());
          }
        } else {
          ofRun.add(word);
        }
      }
      RunArguments arguments =
          RunArguments.ofJavaCommand(ofRun, OptionModel.namesWithValue(command));
      ((CompareCommand) command.userObject()).arguments = arguments;
      options.addAll(0, arguments.options);
      Collections.reverse(options);
      words.addAll(options);
      return false;
    }
  }
}
