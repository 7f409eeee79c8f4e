package dev.layersandbox.layers;

import dev.layersandbox.layers.compare.Comparer;
import dev.layersandbox.layers.compare.Comparison;
import dev.layersandbox.layers.plan.Blueprint;
import dev.layersandbox.layers.plan.Host;
import dev.layersandbox.layers.plan.Plan;
import dev.layersandbox.layers.plan.Planner;
import dev.layersandbox.layers.spec.ConfigurationFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Compares configurations in this JVM. */
final class Comparisons {
  private Comparisons() {}

  /** Takes the layers as JSON with single quotes. The one named {@code app} is the main one. */
  static Comparison of(Path dir, String layers) throws IOException {
    Path path =
        Files.writeString(
            dir.resolve("layers.json"), "{\"layers\": " + layers.replace('\'', '"') + "}");
    ConfigurationFile file = ConfigurationFile.read(path);
    Plan plan =
        Planner.plan(Blueprint.of(file, path, List.of()), Map.of(), List.of(), new Host(List.of()));
    return Comparer.compare(plan, file.layers.get("app").build());
  }
}
