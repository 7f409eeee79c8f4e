package dev.layersandbox.benchmarks.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.layersandbox.benchmarks.Directories;
import dev.layersandbox.benchmarks.Installation;
import dev.layersandbox.benchmarks.deploy.DeployTimes.Jars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.openjdk.jmh.util.ListStatistics;

/** Compares deployment into a running JVM with the peers. Arguments narrow what is run. */
public final class DeployBenchmark {
  public static final String USAGE =
      "[store] [result] [live] [first] [same|updated|new] [layer|url|jboss|layrry|pf4j]... [hot] [ROUNDS]";
  public static final String SYNTAX =
      "( (store|result|live|first|same|updated|new|layer|url|jboss|layrry|pf4j|hot|[1-9]))*";

  private static final int NEW_JVMS = 5;

  private enum Part {
    STORE,
    RESULT,
    LIVE,
    FIRST
  }

  private final List<String> arguments;
  private final Path work;
  private final Path built;

  private DeployBenchmark(List<String> arguments, Path work) throws IOException {
    this.arguments = arguments;
    this.work = work;
    built = Files.createDirectory(work.resolve("built"));
    JacksonPlugin.build(built);
  }

  /** Returns whether every target was met. */
  public static boolean run(List<String> arguments) throws Exception {
    Path work = Files.createTempDirectory("deploy");
    try {
      System.out.println("Deployment on Java " + Runtime.version());
      DeployBenchmark benchmark = new DeployBenchmark(arguments, work);
      boolean met = true;
      for (Part part : benchmark.chosen(Part.values())) {
        met &= benchmark.run(part);
      }
      return met;
    } finally {
      Directories.delete(work);
    }
  }

  /** Returns those that the arguments name, or else all. */
  private <T extends Enum<T>> List<T> chosen(T[] all) {
    List<T> named =
        Arrays.stream(all)
            .filter(each -> arguments.contains(each.name().toLowerCase(Locale.ROOT)))
            .toList();
    return named.isEmpty() ? List.of(all) : named;
  }

  private boolean run(Part part) throws Exception {
    return switch (part) {
      case STORE -> compare("Deploy from the store", "deploy", 3, List.of(Peer.LAYER));
      case RESULT -> compare("Deploy to first result", "firstResult", 2, chosen(Peer.values()));
      case LIVE -> {
        Path own = work.resolve("live");
        LiveLayers.fillStore(own);
        yield jvm(LiveLayers.FLAGS, LiveLayers.class, own).inheritIO().start().waitFor() == 0;
      }
      case FIRST -> {
        timeNewJvms();
        yield true;
      }
    };
  }

  private boolean compare(String title, String method, double target, List<Peer> others)
      throws Exception {
    List<Peer> peers = new ArrayList<>(others);
    if (!peers.contains(Peer.SANDBOX)) {
      peers.add(0, Peer.SANDBOX);
    }
    int warmUps = arguments.contains("hot") ? 150 : 40;
    int rounds =
        arguments.stream()
            .filter(argument -> argument.matches("\\d"))
            .mapToInt(Integer::parseInt)
            .findFirst()
            .orElse(1);
    return new Comparison(title, method, target, peers, warmUps)
        .run(work, built, chosen(Jars.values()), rounds);
  }

  private void timeNewJvms() throws IOException, InterruptedException {
    Path own = Files.createDirectory(work.resolve("first"));
    SandboxHost.addToStore(own, JacksonPlugin.newRelease(built, own));
    List<String> steps = List.of("build the manager", "deploy, with the hooks", "first call");
    List<ListStatistics> millis = steps.stream().map(step -> new ListStatistics()).toList();
    for (int i = 0; i < NEW_JVMS; i++) {
      Process host =
          jvm(List.of(), FirstDeploy.class, own)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      String[] nanos = new String(host.getInputStream().readAllBytes(), UTF_8).trim().split(" ", 0);
      if (host.waitFor() != 0) {
        throw new IllegalStateException("The first deployment failed");
      }
      for (int step = 0; step < steps.size(); step++) {
        millis.get(step).addValue(Long.parseLong(nanos[step]) / 1e6);
      }
    }
    System.out.printf("%nIn a new JVM, median ms, with no target%n");
    for (int step = 0; step < steps.size(); step++) {
      System.out.printf("  %-24s %9.0f%n", steps.get(step), millis.get(step).getPercentile(50));
    }
  }

  private ProcessBuilder jvm(List<String> flags, Class<?> main, Path argument) {
    List<String> command = new ArrayList<>(List.of(Installation.jdkTool("java").toString()));
    command.addAll(flags);
    command.addAll(
        List.of(
            "-javaagent:" + Installation.agentJar(),
            "-Djava.io.tmpdir=" + work,
            "-cp",
            Installation.benchmarksJar().toString(),
            main.getName(),
            argument.toString()));
    return new ProcessBuilder(command);
  }
}
