package dev.layersandbox.layers.tooling;

import dev.layersandbox.layers.jvm.JvmAccess;
import dev.layersandbox.layers.plan.Host;
import dev.layersandbox.layers.plan.Plan;
import dev.layersandbox.layers.runtime.Deployment;
import dev.layersandbox.layers.runtime.MainLayer;
import dev.layersandbox.layers.runtime.MainMethod;
import dev.layersandbox.layers.runtime.RunningLayer;
import dev.layersandbox.layers.spec.Problem;
import dev.layersandbox.repository.Repository;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** A planned run. Planning changes nothing in the JVM, so the caller may still choose another. */
public final class Launch {
  private final Deployment deployment = new Deployment(new Host(List.of()));
  private final Plan plan;
  private final String mainLayer;
  private final Map<String, String> properties;

  /** {@code defaults} are searched after the repositories that the request names. */
  public Launch(RunRequest request, List<Repository> defaults) {
    if (!JvmAccess.hasAgent()) {
      throw new Problem("", "the sandbox's agent is not running")
          .fix(
              "start with bin/sandbox or java -jar lib/sandbox.jar, on a JDK that has java.instrument")
          .exception();
    }
    List<Repository> repositories = Deployment.repositories(request.namedRepositories());
    repositories.addAll(defaults);
    plan = deployment.plan(request.definitions(), repositories);
    mainLayer = request.layer.name;
    properties = request.layer.build().properties;
  }

  /** Returns the JDK modules that the JVM must be started with. */
  public Set<String> unresolvedJdkModules() {
    return plan.unresolvedJdkModules;
  }

  /** Returns the main layer's properties, of which the JVM reads some only as it starts. */
  public Map<String, String> properties() {
    return properties;
  }

  /**
   * Deploys the layers and hands this JVM to the main one. Returns its main method, which takes the
   * arguments as an array.
   */
  public MethodHandle start(List<String> arguments, Consumer<String> warnings) {
    deployment.deploy(plan);
    plan.problems.warnings().forEach(warnings);
    RunningLayer layer = Objects.requireNonNull(deployment.find(mainLayer));
    MethodHandle main = MainMethod.find(deployment, layer);
    MainLayer.install(deployment, plan, layer, arguments);
    return main;
  }

  /** Runs the static initialiser of the main class, which may have inherited its main method. */
  public void initialiseMainClass() {
    MainMethod.initialise(deployment, Objects.requireNonNull(deployment.find(mainLayer)));
  }

  /** Keeps the marked methods of a class that is not loaded yet out of stack traces. */
  public static void hideFrames(String className, Class<?> marker) {
    JvmAccess.hideFrames(className, marker);
  }
}
