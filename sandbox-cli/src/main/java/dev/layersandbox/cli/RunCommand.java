package dev.layersandbox.cli;

import dev.layersandbox.layers.tooling.Launch;
import dev.layersandbox.layers.tooling.RunCache;
import dev.layersandbox.layers.tooling.RunRequest;
import java.nio.file.Path;
import java.util.List;

/** {@code sandbox run}. Only help and mistakes load picocli, through {@link RunSyntax}. */
final class RunCommand {
  final RunArguments arguments;
  final RunOptions options;

  RunCommand(RunArguments arguments, RunOptions options) {
    this.arguments = arguments;
    this.options = options;
  }

  /** Does not return if help was asked for, or if a second JVM ran the application. */
  static Application prepare(List<String> given) {
    RunCache cache = RunCache.ofThisJvm(Installation.lib());
    try {
      RunCommand command = parse(given);
      RunArguments arguments = command.arguments;
      if (command.options.has(RunOption.NO_CACHE)) {
        cache.giveUp();
      }
      Launch launch =
          new Launch(command::request, Installation.repositories(), cache, System.err::println);
      SecondJvm.runIfNeeded(arguments, launch, cache);
      arguments.files.forEach(launch::input);
      return new Application(launch, arguments.rest);
    } catch (RuntimeException e) {
      cache.giveUp();
      throw e;
    }
  }

  /** Takes the words after {@code run}. Does not return if help was asked for. */
  static RunCommand parse(List<String> given) {
    RunArguments arguments = new RunArguments(given, RunOption.namesWithValue());
    RunOptions options = RunOptions.read(arguments.options);
    return new RunCommand(
        arguments, options != null ? options : RunSyntax.parse(arguments.options));
  }

  /** Call it once, since it takes the main class's name out of the application's arguments. */
  RunRequest request() {
    RunRequest request = options.request();
    for (String property : arguments.properties) {
      request.property(property);
    }
    for (Path file : Installation.files()) {
      request.input(file);
    }
    if (!options.has(RunOption.MODULE)
        && !options.has(RunOption.JAR)
        && !arguments.rest.isEmpty()
        && (!request.hasMain()
            || (!arguments.separated && isQualifiedClassName(arguments.rest.get(0))))) {
      request.mainClass(arguments.rest.remove(0));
    }
    return request;
  }

  /**
   * Beside a configuration's own main, only a word like {@code com.x.Tool} is taken for a class:
   * each part of the package starts in lower case, and the class in upper case but has lower too.
   */
  static boolean isQualifiedClassName(String word) {
    int simpleName = word.lastIndexOf('.') + 1;
    boolean hasLowerCase = false;
    for (int i = 0; i < word.length(); i = word.offsetByCodePoints(i, 1)) {
      int c = word.codePointAt(i);
      int type = Character.getType(c);
      if (i == 0 || word.charAt(i - 1) == '.') {
        if (type != (i < simpleName ? Character.LOWERCASE_LETTER : Character.UPPERCASE_LETTER)) {
          return false;
        }
      } else if (!Character.isLetter(c)
          && (i < simpleName ? "0123456789_." : "0123456789_$").indexOf(c) < 0) {
        return false;
      }
      hasLowerCase |= i > simpleName && type == Character.LOWERCASE_LETTER;
    }
    return simpleName > 0 && hasLowerCase;
  }
}
