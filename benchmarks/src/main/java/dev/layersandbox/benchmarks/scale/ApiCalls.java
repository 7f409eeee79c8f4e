package dev.layersandbox.benchmarks.scale;

import dev.layersandbox.layers.Explanation;
import dev.layersandbox.layers.Layer;
import dev.layersandbox.layers.LayerManager;
import dev.layersandbox.layers.LayerSpec;
import dev.layersandbox.layers.Policy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Times the embedding API on an application, in this JVM. */
final class ApiCalls {
  static final List<String> NAMES =
      List.of(
          "build()",
          "deploy()",
          "layers()",
          "explain()",
          "explainResource()",
          "explainService()",
          "replace()",
          "restart()",
          "services()",
          "undeploy()");

  private ApiCalls() {}

  static void pass(Application application, Timings timings) throws Exception {
    Path file = application.configuration();
    int layers = application.layers.size();
    timings.ifWanted("build()", () -> spec(application.size), spec -> spec.name().equals("app"));
    try (LayerManager manager = LayerManager.builder().build()) {
      timings.always("deploy()", () -> manager.deploy(file), all -> all.size() == layers);
      timings.ifWanted("layers()", manager::layers, all -> all.size() == layers);
      explain(manager.layer("app").orElseThrow(), application, timings);
      timings.ifWanted(
          "replace()", () -> manager.replace(file).layers(), all -> all.size() == layers);
      timings.ifWanted(
          "restart()", () -> manager.restart(file).layers(), all -> all.size() == layers);
      timings.ifWanted(
          "services()",
          () -> manager.layer("app").orElseThrow().services(Runnable.class),
          all -> all.size() == application.own);
      timings.always(
          "undeploy()",
          () -> manager.undeploy(file).awaitClosed(Duration.ofMinutes(1)),
          closed -> closed && manager.layers().isEmpty());
    }
  }

  private static void explain(Layer app, Application application, Timings timings)
      throws Exception {
    timings.ifWanted("explain()", () -> app.explain(Jars.provider(0)), Explanation::isFound);
    timings.ifWanted(
        "explainResource()", () -> app.explainResource(Jars.SERVICE_FILE), Explanation::isFound);
    String last = Jars.provider(application.libraries - 1);
    timings.ifWanted(
        "explainService()",
        () -> app.explainService(Jars.SERVICE).toString(),
        text -> text.contains(last));
  }

  /** Each value in a call of its own. */
  private static LayerSpec spec(int count) {
    Policy.Builder policy = Policy.builder();
    LayerSpec.Builder spec = LayerSpec.named("app");
    for (int i = 0; i < count; i++) {
      policy.read("data/" + i).env("VARIABLE_" + i);
      spec.classpath("lib/" + i + ".jar")
          .properties(Map.of("property" + i, "value"))
          .overrides("module", "opens", Jars.name(i));
    }
    return spec.policy(policy.build()).build();
  }
}
