package dev.layersandbox.layers.runtime;

import dev.layersandbox.layers.jvm.JvmAccess;
import dev.layersandbox.layers.plan.LayerPlan;
import dev.layersandbox.layers.plan.Plan;
import dev.layersandbox.layers.policy.Enforcement;
import dev.layersandbox.layers.policy.Protection;
import dev.layersandbox.layers.spec.LayerDefinition;
import dev.layersandbox.layers.spec.Placed;
import dev.layersandbox.layers.spec.Right;
import dev.layersandbox.repository.Repository;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** Readies the enforcement for a plan, or adds to its problems why it cannot be. */
final class Confinement {
  private Confinement() {}

  /** {@code alone} says that the plan's one layer has the JVM to itself. */
  static boolean isNeeded(Plan plan, boolean alone) {
    boolean needed = false;
    for (LayerPlan layer : plan.layers) {
      LayerDefinition definition = layer.definition;
      boolean limited = !definition.policy.isUnlimited();
      if (limited || (!definition.properties.isEmpty() && !alone)) {
        needed = true;
        if (!JvmAccess.hasAgent()) {
          plan.problems
              .in(layer.name())
              .error(
                  definition.place,
                  (limited ? "its policy cannot be enforced" : "it cannot have its own properties")
                      + " without the agent")
              .fix(
                  "start the JVM with -javaagent:lib/sandbox-agent.jar"
                      + (limited ? ", or give the layer the policy \"all\"" : ""));
        }
      }
    }
    return needed;
  }

  /** Collects what decides the next run, and refuses write grants that lie wholly inside it. */
  static Protection protect(Plan plan, List<Path> inputs) {
    List<Path> trees = new ArrayList<>(inputs);
    List<Path> jarDirectories = new ArrayList<>();
    trees.add(Repository.defaultStore().directory());
    trees.add(Repository.home().resolve("cache"));
    trees.add(Paths.get(System.getProperty("java.home")));
    trees.addAll(Enforcement.runningCode());
    for (Repository repository : plan.repositories) {
      (repository.isStore() || !repository.exists() ? trees : jarDirectories)
          .add(repository.directory());
    }
    for (LayerPlan layer : plan.layers) {
      trees.addAll(layer.artifactPaths());
      trees.addAll(layer.absentFiles);
      jarDirectories.addAll(layer.jarDirectories);
    }
    Protection protection = new Protection(trees, jarDirectories);
    for (LayerPlan layer : plan.layers) {
      for (Placed grant : layer.definition.policy.allowed(Right.WRITE)) {
        Path tree =
            layer.definition.policy.all ? null : protection.treeAround(Paths.get(grant.text));
        if (tree != null) {
          plan.problems
              .in(layer.name())
              .error(grant.place, "write access to " + grant + " cannot be granted")
              .with("because", tree + " decides what the next run loads")
              .fix("keep data apart from code, configuration and repositories");
        }
      }
    }
    return protection;
  }
}
