package dev.layersandbox.layers.tooling;

import dev.layersandbox.layers.compare.Comparer;
import dev.layersandbox.layers.compare.Comparison;
import dev.layersandbox.layers.compare.ComparisonJson;
import dev.layersandbox.layers.compare.ComparisonText;
import dev.layersandbox.layers.compare.Trial;
import dev.layersandbox.layers.compare.TrialRuns;
import dev.layersandbox.layers.graph.ComparisonPage;
import dev.layersandbox.layers.plan.LayerPlan;
import dev.layersandbox.layers.spec.Grants;
import dev.layersandbox.layers.spec.JsonOutput;
import dev.layersandbox.layers.spec.LayerDefinition;
import dev.layersandbox.layers.spec.Placed;
import dev.layersandbox.layers.spec.Problem;
import dev.layersandbox.layers.spec.Right;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What {@code sandbox compare} does. */
public final class Compare {
  private final PlannedRun planned;
  private @Nullable Comparison comparison;
  private @Nullable TrialRuns runs;

  public Compare(PlannedRun planned) {
    this.planned = planned;
  }

  Comparison comparison() {
    if (comparison == null) {
      comparison = Comparer.compare(planned.plan, mainLayer());
    }
    return comparison;
  }

  private LayerDefinition mainLayer() {
    return planned.request.definitions().stream()
        .filter(layer -> layer.name.equals(planned.request.layer.name))
        .findFirst()
        .get();
  }

  /**
   * Runs the classic world and then the layers, each in a new JVM and under its policy.
   *
   * @param launcher the arguments of {@code java} that start {@code sandbox run}, with no selection
   * @param selection what follows them to run the layers, the application's arguments included
   */
  public void runBothWays(
      List<String> launcher, List<String> selection, List<String> arguments, Duration limit) {
    Comparison compared = comparison();
    if (compared.classic.layers.get(0).mainClass().isEmpty()) {
      planned.throwIfAnyError();
      throw new Problem("--run", "there is nothing to run")
          .fix(
              "give --module MODULE[/CLASS], --jar FILE, a class name, or --config with a \"main\"")
          .exception();
    }
    Set<Path> jars = new HashSet<>(compared.extensions);
    jars.addAll(compared.classPath);
    try {
      Path temp = Files.createTempDirectory("sandbox-compare-");
      Thread onSignal = new Thread(() -> Staging.delete(temp));
      Runtime.getRuntime().addShutdownHook(onSignal);
      try {
        Path configuration = temp.resolve("classic.json");
        Files.write(configuration, classicConfiguration(compared).getBytes(StandardCharsets.UTF_8));
        List<String> classic = new ArrayList<>(launcher);
        classic.addAll(classicDenials(mainLayer().policy));
        classic.addAll(List.of("--config", configuration.toString(), "--"));
        classic.addAll(arguments);
        List<String> layered = new ArrayList<>(launcher);
        layered.addAll(selection);
        runs =
            new TrialRuns(
                new Trial(classic, Files.createDirectory(temp.resolve("classic")), jars, limit),
                new Trial(layered, Files.createDirectory(temp.resolve("layered")), jars, limit));
      } finally {
        Staging.delete(temp);
        Runtime.getRuntime().removeShutdownHook(onSignal);
      }
    } catch (IOException | InterruptedException e) {
      throw new Problem("--run", "the program cannot be run (" + e + ")").exception();
    }
  }

  private String classicConfiguration(Comparison compared) {
    LayerPlan flat = compared.classic.layers.get(0);
    Map<String, Object> layer =
        ConfigurationWriter.layer(
            compared.classic,
            flat,
            texts(compared.extensions),
            List.of(),
            texts(compared.classPath));
    Grants policy = flat.definition.policy;
    layer.put(
        "policy",
        policy.all
            ? "all"
            : ConfigurationWriter.policy(
                right -> values(policy.allowed(right)), right -> List.of(), false));
    Map<String, Object> top = new LinkedHashMap<>();
    // Naming them keeps them out of the program's reach, as they are in the layered run.
    List<Path> searched = new ArrayList<>();
    planned.request.namedRepositories().forEach(named -> searched.add(Paths.get(named.text)));
    planned.plan.layers.forEach(each -> searched.addAll(each.jarDirectories));
    ConfigurationWriter.put(
        top, "repositories", searched, path -> path.toAbsolutePath().toString());
    // Under the same name, the same denial reads the same in both runs.
    top.put("layers", Map.of(mainLayer().name, layer));
    return JsonOutput.pretty(top);
  }

  private static List<String> texts(List<Path> paths) {
    return paths.stream().map(Path::toString).collect(Collectors.toList());
  }

  /** The main layer's, and what a layer would gain by being alone and by having another file. */
  private List<String> classicDenials(Grants main) {
    List<String> flags = new ArrayList<>();
    for (Right right : Right.values()) {
      for (String value : values(main.denied(right))) {
        flags.add("--deny-" + right.key() + (right.takesValues() ? "=" + value : ""));
      }
    }
    if (!main.has(Right.JVM) && main.denied(Right.JVM).isEmpty()) {
      flags.add("--deny-jvm");
    }
    if (!main.all) {
      List<Path> decisive = new ArrayList<>(planned.request.inputs);
      planned.plan.layers.forEach(layer -> decisive.addAll(layer.absentFiles));
      decisive.forEach(file -> flags.add("--deny-write=" + file));
    }
    return flags;
  }

  private static List<String> values(List<Placed> values) {
    return values.stream().map(value -> value.text).collect(Collectors.toList());
  }

  /** Whether something would fail or behave differently, or did. */
  public boolean foundSomething() {
    return comparison().matters() || (runs != null && runs.differ());
  }

  public String asText() {
    return ComparisonText.of(comparison(), runs);
  }

  public void writePage(Path file) {
    // The page takes the file's place, which a device or a pipe must keep.
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new Problem(file.toString(), "it is not a regular file")
          .fix("give --html the name of a file")
          .exception();
    }
    planned.refuseInsideArtifact(file);
    try {
      WholeFile.write(file, ComparisonPage.of(comparison(), runs));
    } catch (IOException e) {
      throw new Problem(file.toString(), "it cannot be written (" + e + ")")
          .fix("give --html a file in a directory that exists and is writable")
          .exception();
    }
  }

  public String asJson() {
    return ComparisonJson.of(comparison(), runs);
  }
}
