package dev.layersandbox.benchmarks.deploy;

import static java.util.stream.Collectors.joining;

import dev.layersandbox.benchmarks.Installation;
import dev.layersandbox.benchmarks.deploy.DeployTimes.Jars;
import dev.layersandbox.fixtures.RealJars;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.ListStatistics;

/** Runs one method of {@link DeployTimes} for the sandbox and its peers by turns. */
record Comparison(String title, String method, double target, List<Peer> peers, int warmUps) {
  private static final String CLASS_PATH = "java.class.path";

  private record Case(Peer peer, Jars jars) {
    Case {
      // To a peer, a new version is like any other new jar.
      jars = peer != Peer.SANDBOX && jars == Jars.UPDATED ? Jars.NEW : jars;
    }
  }

  /** Returns whether the sandbox is {@code target} times as fast as the fastest peer. */
  boolean run(Path work, Path built, List<Jars> states, int rounds) throws RunnerException {
    Map<Case, ListStatistics> times = new LinkedHashMap<>();
    for (Jars jars : states) {
      peers.forEach(peer -> times.putIfAbsent(new Case(peer, jars), new ListStatistics()));
    }
    for (int round = 0; round < rounds; round++) {
      for (Map.Entry<Case, ListStatistics> each : times.entrySet()) {
        measure(work, built, each.getKey().peer, each.getKey().jars, each.getValue());
      }
    }
    boolean met = true;
    for (Jars jars : states) {
      met &= print(jars, peer -> Objects.requireNonNull(times.get(new Case(peer, jars))));
    }
    return met;
  }

  private boolean print(Jars jars, Function<Peer, ListStatistics> times) {
    System.out.printf(
        "%n%s: %s%n  %-24s %9s %19s %7s%n",
        title, jars.title, "", "median ms", "quartiles", "ratio");
    double least = Double.POSITIVE_INFINITY;
    for (Peer peer : peers) {
      ListStatistics millis = times.apply(peer);
      double ratio = millis.getPercentile(50) / times.apply(Peer.SANDBOX).getPercentile(50);
      least = peer == Peer.SANDBOX ? least : Math.min(least, ratio);
      System.out.printf(
          "  %-24s %9.2f %9.2f %9.2f %7.2f%n",
          peer.title,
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
    if (Runtime.version().feature() >= 24) {
      // Or each fork warns of JMH's own use.
      flags.add("--sun-misc-unsafe-memory-access=allow");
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
                  .warmupIterations(warmUps)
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
