package dev.layersandbox.benchmarks.launch;

import dev.layersandbox.benchmarks.Directories;
import dev.layersandbox.benchmarks.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** What the benchmarks of whole processes share: options, and a directory to work in. */
abstract class Harness {
  @Option(names = "--launcher", paramLabel = "FILE", description = "Another build's bin/sandbox")
  Path launcher = Installation.launcher();

  @Option(names = "--keep", description = "Keep the files, with a run.sh for each launch")
  boolean keep;

  @Option(names = "--help", usageHelp = true, hidden = true)
  boolean help;

  /** Returns whether the targets were met. */
  abstract boolean measure(Path work, SandboxLauncher sandbox)
      throws IOException, InterruptedException;

  /** Says whether the options' values make sense. */
  abstract boolean isValid();

  final boolean parseAndRun(List<String> arguments) throws IOException, InterruptedException {
    CommandLine parser = new CommandLine(this);
    try {
      parser.parseArgs(arguments.toArray(String[]::new));
      if (!isValid()) {
        throw new CommandLine.ParameterException(parser, "A count is too small");
      }
    } catch (CommandLine.ParameterException e) {
      System.err.println(e.getMessage());
      parser.usage(System.err);
      System.exit(2);
    }
    if (help) {
      parser.usage(System.out);
      return true;
    }
    Path work = Files.createTempDirectory(parser.getCommandName()).toRealPath();
    System.out.printf(
        "JDK %s, %d processors%n", Runtime.version(), Runtime.getRuntime().availableProcessors());
    try {
      return measure(work, new SandboxLauncher(launcher.toAbsolutePath()));
    } finally {
      if (keep) {
        System.out.println("The files are in " + work);
      } else {
        Directories.delete(work);
      }
    }
  }
}
