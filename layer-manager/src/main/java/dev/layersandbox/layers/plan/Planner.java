package dev.layersandbox.layers.plan;

import dev.layersandbox.layers.spec.LayerDefinition;
import dev.layersandbox.layers.spec.Placed;
import dev.layersandbox.layers.spec.Problems;
import dev.layersandbox.repository.Repository;
import dev.layersandbox.repository.RepositoryException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Plans layers that are deployed together, on top of those that already run. */
public final class Planner {
  private static final int MAX_ANCESTORS = 256;

  private final Plan plan = new Plan();
  private final Map<String, LayerDefinition> definitions = new LinkedHashMap<>();
  private final Map<String, LayerPlan> planned = new HashMap<>();
  private final Map<String, LayerPlan> running;

  private Planner(Map<String, LayerPlan> running) {
    this.running = running;
  }

  /** Never throws for what a user got wrong: that is in the plan's problems. */
  public static Plan plan(
      List<LayerDefinition> layers,
      Map<String, LayerPlan> running,
      List<Repository> repositories,
      Host host) {
    Planner planner = new Planner(running);
    Plan plan = planner.plan;
    plan.repositories.addAll(repositories);
    Surroundings around =
        new Surroundings(plan, host, new Catalog(repositories, plan.problems), Set.of());
    try {
      for (LayerDefinition definition : planner.parentsFirst(layers)) {
        planner.planLayer(definition, around);
      }
      new LinkPlanner(plan, host).plan();
    } catch (RepositoryException unusable) {
      plan.problems.error("", String.valueOf(unusable.getMessage()));
    }
    return plan;
  }

  private List<LayerDefinition> parentsFirst(List<LayerDefinition> layers) {
    for (LayerDefinition layer : layers) {
      if (running.containsKey(layer.name) || definitions.putIfAbsent(layer.name, layer) != null) {
        plan.problems.in(layer.name).error(layer.place, "a layer of this name is already deployed");
      }
    }
    List<LayerDefinition> ordered = new ArrayList<>();
    for (String name : Cycles.order(definitions.keySet(), this::parentNames, this::reportCycle)) {
      ordered.add(definition(name));
    }
    return ordered;
  }

  private LayerDefinition definition(String name) {
    return Objects.requireNonNull(definitions.get(name));
  }

  private List<String> parentNames(String name) {
    List<String> names = new ArrayList<>();
    for (Placed parent : definition(name).parents) {
      names.add(parent.text);
    }
    return names;
  }

  private void reportCycle(List<String> cycle) {
    LayerDefinition first = definition(cycle.get(0));
    plan.problems
        .in(first.name)
        .error(first.place, "its parents form a cycle")
        .with("cycle", String.join(" -> ", cycle))
        .fix("move what these layers share into a parent of them all");
  }

  /**
   * A layer whose parents are missing or in a cycle is left out: its errors would only be echoes.
   */
  private void planLayer(LayerDefinition definition, Surroundings around) {
    Problems problems = plan.problems.in(definition.name);
    List<LayerPlan> parents = new ArrayList<>();
    boolean ready = true;
    for (Placed name : definition.parents) {
      LayerPlan parent = planned.getOrDefault(name.text, running.get(name.text));
      ready &= parent != null;
      if (parent != null && !parents.contains(parent)) {
        parents.add(parent);
      } else if (parent == null && !definitions.containsKey(name.text)) {
        Set<String> known = new TreeSet<>(definitions.keySet());
        known.addAll(running.keySet());
        known.remove(definition.name);
        problems
            .error(name.place, "there is no parent layer \"" + name + "\"")
            .suggest(name.text, known);
      }
    }
    if (!ready) {
      return;
    }
    LayerPlan layer = new LayerPlan(definition, parents);
    if (layer.platform.upstream.size() > 2 * MAX_ANCESTORS) {
      problems.error(definition.place, "it has more ancestors than the limit of " + MAX_ANCESTORS);
      return;
    }
    new LayerPlanner(layer, around).plan();
    planned.put(definition.name, layer);
    plan.layers.add(layer);
  }
}
