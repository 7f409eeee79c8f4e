package dev.layersandbox.layers.runtime;

import dev.layersandbox.layers.plan.Blueprint;
import dev.layersandbox.layers.plan.LayerPlan;
import dev.layersandbox.layers.spec.Problem;
import dev.layersandbox.layers.spec.Problems;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What one deploy, replace or undeploy involves, given the layers that are deployed now. */
final class Change {
  /** What is to be started. */
  final Map<String, Blueprint> arriving = new LinkedHashMap<>();

  /** What is to be retired, parents first. */
  final List<RunningLayer> leaving = new ArrayList<>();

  /** The layers that stay and that planning needs to know of. */
  final Map<String, RunningLayer> around = new HashMap<>();

  /** Those of them that directives can name, because they are of the same configuration. */
  final List<LayerPlan> neighbours = new ArrayList<>();

  private final Set<String> changed = new HashSet<>();
  private final Set<String> used = new HashSet<>();

  private Change(
      Map<String, RunningLayer> deployed, Collection<Blueprint> wanted, Set<RunningLayer> retired) {
    for (Blueprint blueprint : wanted) {
      arriving.put(blueprint.name(), blueprint);
      blueprint.definition.parents.forEach(parent -> used.add(parent.text));
    }
    leaving.addAll(retired);
    leaving.sort(Comparator.comparingLong(layer -> layer.serial));
    changed.addAll(arriving.keySet());
    leaving.forEach(layer -> changed.add(layer.name()));
    addNeighbours(deployed, retired);
    used.removeAll(changed);
    // For a parent that is not there, planning suggests one of all the names.
    Set<String> shown =
        new HashSet<>(deployed.keySet().containsAll(used) ? used : deployed.keySet());
    shown.addAll(changed);
    for (String name : shown) {
      RunningLayer layer = deployed.get(name);
      if (layer != null && !retired.contains(layer)) {
        around.put(name, layer);
      }
    }
  }

  private void addNeighbours(Map<String, RunningLayer> deployed, Set<RunningLayer> retired) {
    Set<RunningLayer> related = new LinkedHashSet<>();
    origins(arriving.values()).forEach(origin -> related.addAll(from(origin, deployed)));
    related.removeAll(retired);
    if (related.stream().anyMatch(layer -> !layer.plan.definition.directives.isEmpty())
        || arriving.values().stream()
            .anyMatch(blueprint -> !blueprint.definition.directives.isEmpty())) {
      for (RunningLayer layer : related) {
        neighbours.add(layer.plan);
        used.add(layer.name());
      }
    }
  }

  static Change deploying(List<Blueprint> wanted, Map<String, RunningLayer> deployed) {
    return new Change(deployed, wanted, Set.of());
  }

  /** Descendants are replaced too, and layers that a configuration no longer has are retired. */
  static Change replacing(List<Blueprint> wanted, Map<String, RunningLayer> deployed) {
    Map<String, Blueprint> next = new LinkedHashMap<>();
    Set<RunningLayer> retired = new LinkedHashSet<>();
    for (Blueprint blueprint : wanted) {
      RunningLayer old = deployed.get(blueprint.name());
      next.put(blueprint.name(), old == null ? blueprint : blueprint.inPlaceOf(old.plan.blueprint));
      if (old != null) {
        retired.add(old);
      }
    }
    Set<RunningLayer> dropped = new LinkedHashSet<>();
    origins(wanted).forEach(origin -> dropped.addAll(from(origin, deployed)));
    dropped.removeAll(retired);
    retired.addAll(dropped);
    if (retired.isEmpty()) {
      throw notDeployed(String.join("\", \"", next.keySet()), deployed)
          .with("note", "only a deployed layer can be replaced")
          .exception();
    }
    refuseOrphans(dropped, retired, deployed);
    for (Deque<RunningLayer> pending = new ArrayDeque<>(retired); !pending.isEmpty(); ) {
      for (RunningLayer child : children(pending.remove(), deployed)) {
        if (retired.add(child)) {
          next.put(child.name(), child.plan.blueprint);
          pending.add(child);
        }
      }
    }
    return new Change(deployed, next.values(), retired);
  }

  static Change undeploying(String name, Map<String, RunningLayer> deployed) {
    RunningLayer layer = deployed.get(name);
    if (layer == null) {
      throw notDeployed(name, deployed).exception();
    }
    return undeploying(Set.of(layer), deployed);
  }

  static Change undeploying(Path configuration, Map<String, RunningLayer> deployed) {
    Set<RunningLayer> layers = from(Blueprint.originOf(configuration), deployed);
    if (layers.isEmpty()) {
      throw new Problem(configuration.toString(), "no layer of this configuration is deployed")
          .exception();
    }
    return undeploying(layers, deployed);
  }

  static Change undeploying(Set<RunningLayer> layers, Map<String, RunningLayer> deployed) {
    refuseOrphans(layers, layers, deployed);
    return new Change(deployed, List.of(), layers);
  }

  private static void refuseOrphans(
      Set<RunningLayer> removed, Set<RunningLayer> leavingToo, Map<String, RunningLayer> deployed) {
    Problems problems = new Problems();
    for (RunningLayer layer : removed) {
      StringJoiner names = new StringJoiner(", ");
      children(layer, deployed).stream()
          .filter(child -> !leavingToo.contains(child))
          .forEach(child -> names.add("\"" + child.name() + "\""));
      if (names.length() > 0) {
        problems
            .error("", layer + " cannot be undeployed while it has children")
            .with("children", names)
            .fix("undeploy them first");
      }
    }
    problems.throwIfAny();
  }

  private static Problem notDeployed(String name, Map<String, RunningLayer> deployed) {
    return new Problem("", "no layer \"" + name + "\" is deployed")
        .suggest(name, deployed.keySet());
  }

  private static List<RunningLayer> children(
      RunningLayer layer, Map<String, RunningLayer> deployed) {
    List<RunningLayer> children = new ArrayList<>(layer.openChildren);
    children.removeIf(child -> deployed.get(child.name()) != child);
    children.sort(Comparator.comparingLong(child -> child.serial));
    return children;
  }

  private static Set<Path> origins(Collection<Blueprint> blueprints) {
    return blueprints.stream()
        .map(blueprint -> blueprint.origin)
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }

  private static Set<RunningLayer> from(Path origin, Map<String, RunningLayer> deployed) {
    Set<RunningLayer> layers = new LinkedHashSet<>(deployed.values());
    layers.removeIf(layer -> !origin.equals(layer.plan.blueprint.origin));
    return layers;
  }

  boolean changes(String name) {
    return changed.contains(name);
  }

  boolean involvesTheSameAs(Change other) {
    return changed.equals(other.changed) && used.equals(other.used);
  }

  boolean conflictsWith(Change other) {
    return !Collections.disjoint(changed, other.changed)
        || !Collections.disjoint(changed, other.used)
        || !Collections.disjoint(used, other.changed);
  }

  Map<String, LayerPlan> plansAround() {
    Map<String, LayerPlan> plans = new HashMap<>();
    around.forEach((name, layer) -> plans.put(name, layer.plan));
    return plans;
  }

  @Override
  public String toString() {
    return "\"" + String.join("\", \"", new TreeSet<>(changed)) + "\"";
  }
}
