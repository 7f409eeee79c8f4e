package dev.layersandbox.benchmarks.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times the contenders on each program by turns, from launch to exit. */
@Command(name = "launch")
public final class LaunchBenchmark extends Harness {
  @Option(
      names = "--programs",
      split = ",",
      paramLabel = "NAME",
      description = "${COMPLETION-CANDIDATES}")
  Set<Program> programs = EnumSet.allOf(Program.class);

  @Option(
      names = "--contenders",
      split = ",",
      paramLabel = "NAME",
      description = "${COMPLETION-CANDIDATES}")
  Set<Contender> contenders = EnumSet.allOf(Contender.class);

  @Option(names = "--rounds", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}")
  int rounds = 11;

  private LaunchBenchmark() {}

  /** Returns whether every target that was measured was met. */
  public static boolean run(List<String> arguments) throws IOException, InterruptedException {
    return new LaunchBenchmark().parseAndRun(arguments);
  }

  @Override
  boolean isValid() {
    return rounds > 0;
  }

  @Override
  boolean measure(Path work, SandboxLauncher sandbox) throws IOException, InterruptedException {
    Report report = new Report(Collections.min(contenders));
    for (Program program : programs) {
      report.add(program, race(program.prepare(work.resolve(program + "/job")), sandbox));
    }
    return report.conclude();
  }

  private Map<Contender, Figures> race(Job job, SandboxLauncher sandbox)
      throws IOException, InterruptedException {
    Map<Contender, Launch> launches = new EnumMap<>(Contender.class);
    for (Contender contender : contenders) {
      if (contender.canRun(job)) {
        Launch launch = contender.setUp(job, sandbox);
        launch.writeScript();
        launches.put(contender, launch);
      }
    }
    Map<Contender, Figures> figures = new EnumMap<>(Contender.class);
    List<Map.Entry<Contender, Launch>> order = new ArrayList<>(launches.entrySet());
    Random random = new Random(0);
    // Round 0 fills the page cache. The order changes, so that nobody always follows the same run.
    for (int round = 0; round <= rounds; round++) {
      Collections.shuffle(order, random);
      for (Map.Entry<Contender, Launch> turn : order) {
        Launch.Sample sample = turn.getValue().measure();
        if (turn.getKey() == Contender.SANDBOX_EMPTY) {
          sandbox.clearCache(turn.getValue());
        }
        if (round > 0) {
          figures.computeIfAbsent(turn.getKey(), contender -> new Figures()).add(sample);
        }
      }
    }
    Launch warm = launches.get(Contender.SANDBOX);
    if (warm != null && !keep) {
      sandbox.clearCache(warm);
    }
    return figures;
  }
}
