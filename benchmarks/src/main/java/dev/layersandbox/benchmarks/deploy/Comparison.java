package dev.layersandbox.benchmarks.deploy;

import static java.util.stream.Collectors.joining;

import dev.layersandbox.benchmarks.Installation;
import dev.layersandbox.benchmarks.deploy.DeployTimes.Jars;
import dev.layersandbox.fixtures.RealJars;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.ListStatistics;

/** Runs one method of {@link DeployTimes} for the sandbox and its peers by turns. */
record Comparison(String title, String method, double target, List<Peer> peers) {
  private static final String CLASS_PATH = "java.class.path";

  /** Returns whether the sandbox is {@code target} times as fast as the fastest peer. */
  boolean run(Path work, Path built, Jars jars, int rounds) throws RunnerException {
    Map<Peer, ListStatistics> times = new EnumMap<>(Peer.class);
    for (int round = 0; round < rounds; round++) {
      for (Peer peer : peers) {
        measure(work, built, peer, jars, times.computeIfAbsent(peer, none -> new ListStatistics()));
      }
    }
    System.out.printf(
        "%n%s, %s%n  %-24s %9s %19s %7s%n",
        title,
        jars == Jars.SAME ? "jars that this JVM has deployed before" : "jars new to this JVM",
        "",
        "median ms",
        "quartiles",
        "ratio");
    double ours = times.getOrDefault(Peer.SANDBOX, new ListStatistics()).getPercentile(50);
    double least = Double.POSITIVE_INFINITY;
    for (Map.Entry<Peer, ListStatistics> row : times.entrySet()) {
      ListStatistics millis = row.getValue();
      double ratio = millis.getPercentile(50) / ours;
      least = row.getKey() == Peer.SANDBOX ? least : Math.min(least, ratio);
      System.out.printf(
          "  %-24s %9.2f %9.2f %9.2f %7.2f%n",
          row.getKey().title,
          millis.getPercentile(50),
          millis.getPercentile(25),
          millis.getPercentile(75),
          ratio);
    }
    return Verdict.print(
        least >= target, "%.2fx the fastest peer; the target is %.0fx".formatted(least, target));
  }

  private void measure(Path work, Path built, Peer peer, Jars jars, ListStatistics millis)
      throws RunnerException {
    List<String> flags = new ArrayList<>(List.of("-Djava.io.tmpdir=" + work));
    if (peer == Peer.SANDBOX) {
      flags.add("-javaagent:" + Installation.agentJar());
    }
    // JMH gives a fork this JVM's class path, and has no option for another.
    String own = System.setProperty(CLASS_PATH, classPathOf(peer));
    try {
      new Runner(
              new OptionsBuilder()
                  .include(DeployTimes.class.getName() + "." + method + "$")
                  .param("peer", peer.name())
                  .param("jars", jars.name())
                  .param("built", built.toString())
                  .forks(1)
                  .jvmArgsAppend(flags.toArray(String[]::new))
                  .shouldFailOnError(true)
                  .verbosity(VerboseMode.SILENT)
                  .build())
          .runSingle()
          .getAggregatedResult()
          .getIterationResults()
          .forEach(iteration -> millis.addValue(iteration.getPrimaryResult().getScore()));
    } finally {
      System.setProperty(CLASS_PATH, own);
    }
  }

  private static String classPathOf(Peer peer) {
    List<Path> jars = new ArrayList<>();
    if (!peer.libraries.isEmpty()) {
      jars.addAll(RealJars.of(peer.libraries.toArray(String[]::new)));
    }
    // No peer is to spend time on logging.
    jars.removeIf(jar -> jar.getFileName().toString().startsWith("slf4j-simple"));
    jars.add(Installation.benchmarksJar());
    return jars.stream().map(Path::toString).collect(joining(File.pathSeparator));
  }
}
