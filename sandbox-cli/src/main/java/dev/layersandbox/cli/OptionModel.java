package dev.layersandbox.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Carries rows of {@link RunOption} into picocli, and their values back. */
final class OptionModel {
  private OptionModel() {}

  /** Returns a mixin with these options. */
  static CommandSpec of(List<RunOption> rows) {
    CommandSpec mixin = CommandSpec.create();
    for (RunOption row : rows) {
      OptionSpec.Builder option =
          OptionSpec.builder(row.names.toArray(new String[0]))
              .description(row.help)
              .hidden(row.policyKey() != null);
      Class<?> type = row.takesPath ? Path.class : row.takesValue() ? String.class : boolean.class;
      if (row.isRepeatable()) {
        option.type(List.class).auxiliaryTypes(type);
      } else {
        option.type(type);
      }
      if (row.takesValue()) {
        option.arity("1").paramLabel(row.label);
      } else {
        option.arity("0").preprocessor(OptionModel::refuseValue);
      }
      mixin.addOption(option.build());
    }
    return mixin;
  }

  /** picocli lets a repeatable flag have a value, and --allow-unsafe=false would then grant. */
  @SuppressWarnings("JdkObsolete") // picocli chose the Stack.
  private static boolean refuseValue(
      Stack<String> words, CommandSpec command, ArgSpec flag, Map<String, Object> info) {
    if ("=".equals(info.get("separator"))) {
      throw new ParameterException(
          command.commandLine(),
          String.format(
              "option '%s' should be specified without '%s' parameter",
              ((OptionSpec) flag).longestName(), words.peek()));
    }
    return false;
  }

  static RunOptions values(ParseResult parsed) {
    RunOptions options = new RunOptions();
    for (OptionSpec option : parsed.matchedOptionsSet()) {
      RunOption row = RunOption.named(option.longestName());
      if (row != null) {
        Object given = option.getValue();
        for (Object value : row.isRepeatable() ? (List<?>) given : List.of(given)) {
          options.add(row, row.takesValue() ? value.toString() : "");
        }
      }
    }
    return options;
  }

  /** Returns the names of a command's options that take a value, its own ones included. */
  static List<String> namesWithValue(CommandSpec command) {
    List<String> names = new ArrayList<>();
    for (OptionSpec option : command.options()) {
      if (option.arity().min() > 0) {
        names.addAll(List.of(option.names()));
      }
    }
    return names;
  }
}
