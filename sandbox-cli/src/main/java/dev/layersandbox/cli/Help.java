package dev.layersandbox.cli;

import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The option that every command has, and passes on to its subcommands. */
final class Help {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean asked;
}
