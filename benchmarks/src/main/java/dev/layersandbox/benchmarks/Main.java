package dev.layersandbox.benchmarks;

import dev.layersandbox.benchmarks.checks.ChecksBenchmark;
import dev.layersandbox.benchmarks.compare.CompareBenchmark;
import dev.layersandbox.benchmarks.deploy.DeployBenchmark;
import dev.layersandbox.benchmarks.launch.LaunchBenchmark;
import dev.layersandbox.benchmarks.launch.SteadyBenchmark;
import dev.layersandbox.benchmarks.scale.ScaleBenchmark;
import dev.layersandbox.benchmarks.soak.Soak;
import dev.layersandbox.benchmarks.store.StoreBenchmark;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs one benchmark, or without arguments every speed comparison. Exits 0 if the targets were met,
 * 1 if not, and 2 if the arguments were not understood.
 */
public final class Main {
  /** What runs when no benchmark is named. Each must take an empty list of arguments. */
  private static final List<Command> COMPARISONS =
      List.of(
          new Command("launch", "[--help | OPTIONS]", "( .+)?", LaunchBenchmark::run),
          new Command("steady", "[--help | OPTIONS]", "( .+)?", SteadyBenchmark::run),
          new Command(
              "deploy", DeployBenchmark.USAGE, DeployBenchmark.SYNTAX, DeployBenchmark::run),
          new Command(
              "checks", ChecksBenchmark.USAGE, ChecksBenchmark.SYNTAX, ChecksBenchmark::run));

  private static final List<Command> OTHERS =
      List.of(
          new Command(
              "soak",
              "[CYCLES] [--leak]   (10 cycles or more)",
              "( [1-9][0-9]{1,8})?( --leak)?",
              args ->
                  Soak.run(
                      Installation.benchmarksJar(), count(args, 10_000), args.contains("--leak"))),
          new Command(
              "store",
              "[ARTIFACTS]   (200 or more)",
              "( [2-9][0-9]{2}| [1-9][0-9]{3,5})?",
              args -> StoreBenchmark.run(count(args, 10_000))),
          new Command(
              "scale",
              "[INPUT|OPERATION]... [--all] [--cpu] [--size=N]",
              "( \\S+)*",
              ScaleBenchmark::run),
          new Command("compare", "", "", args -> CompareBenchmark.run(Installation.launcher())));

  /** {@code syntax} is a pattern for the arguments, with a space before each. */
  private record Command(String name, String usage, String syntax, Benchmark benchmark) {}

  private interface Benchmark {
    /** Returns whether every target was met. */
    boolean run(List<String> arguments) throws Exception;
  }

  private Main() {}

  public static void main(String[] args) throws Exception {
    if (args.length == 0) {
      System.exit(runComparisons() ? 0 : 1);
    }
    List<Command> commands = new ArrayList<>(COMPARISONS);
    commands.addAll(OTHERS);
    for (Command command : commands) {
      if (String.join(" ", args).matches(command.name() + command.syntax())) {
        System.exit(command.benchmark().run(List.of(args).subList(1, args.length)) ? 0 : 1);
      }
    }
    System.err.println("usage: benchmarks/run [--no-build] [BENCHMARK], which is one of");
    for (Command command : commands) {
      System.err.println(("  " + command.name() + " " + command.usage()).stripTrailing());
    }
    System.exit(2);
  }

  private static boolean runComparisons() throws Exception {
    boolean met = true;
    for (Command command : COMPARISONS) {
      System.out.printf("%n== %s ==%n", command.name());
      met &= command.benchmark().run(List.of());
    }
    return met;
  }

  private static int count(List<String> arguments, int otherwise) {
    return arguments.isEmpty() || arguments.get(0).startsWith("-")
        ? otherwise
        : Integer.parseInt(arguments.get(0));
  }
}
