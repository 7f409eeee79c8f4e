package dev.layersandbox.layers.graph;

import dev.layersandbox.layers.plan.LayerPlan;
import dev.layersandbox.layers.plan.LoaderPlan;
import dev.layersandbox.layers.plan.Plan;
import dev.layersandbox.layers.plan.PlannedModule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Walks a plan as boxes and arrows, for a language that a subclass writes. Identifiers are made
 * here, so a name is only ever in a label.
 */
abstract class Diagram {
  enum Shape {
    LOADER,
    MODULE,
    CLASS_PATH
  }

  enum Arrow {
    PARENT,
    DEFINES,
    REQUIRES
  }

  private final StringBuilder text = new StringBuilder();
  private final Map<Object, String> ids = new HashMap<>();

  /** Makes a name from a file or a jar safe inside a label. */
  abstract String escape(String name);

  abstract void beginGroup(String id, String label);

  abstract void endGroup();

  abstract void node(String id, Shape shape, List<String> lines);

  abstract void edge(String from, String to, Arrow arrow, String label);

  final void line(String line) {
    text.append(line).append('\n');
  }

  final String draw(Plan plan) {
    node(id(Labels.BOOTSTRAP), Shape.LOADER, List.of(Labels.BOOTSTRAP + " (JDK)"));
    node(id(Labels.PLATFORM), Shape.LOADER, List.of(Labels.PLATFORM + " (JDK)"));
    for (LayerPlan layer : plan.layers) {
      beginGroup(
          id(layer),
          "layer " + escape(layer.name()) + ", delegation " + layer.definition.delegation.key());
      Labels.loaders(layer).forEach(this::contents);
      endGroup();
    }
    // After every group, since an edge pulls its ends into the group that it is written in.
    edge(id(Labels.PLATFORM), id(Labels.BOOTSTRAP), Arrow.PARENT, "parent");
    plan.layers.forEach(layer -> Labels.loaders(layer).forEach(this::edges));
    return text.toString();
  }

  private void contents(LoaderPlan loader) {
    node(id(loader), Shape.LOADER, List.of(escape(loader.name), Labels.contents(loader)));
    for (PlannedModule module : loader.modules()) {
      List<String> lines = new ArrayList<>(List.of(escape(module.toString())));
      if (module.descriptor.isAutomatic()) {
        lines.add(Labels.kind(module));
      }
      for (Requirement requirement : Requirement.of(module)) {
        if (requirement.target == null) {
          lines.add(
              requirement.keywords()
                  + " "
                  + escape(requirement.name)
                  + (requirement.isOfJdk() ? " (JDK)" : " (absent)"));
        }
      }
      node(id(module), Shape.MODULE, lines);
    }
    if (!loader.classPath().isEmpty()) {
      List<String> lines = new ArrayList<>(List.of("class path"));
      loader.classPath().forEach(jar -> lines.add(escape(Labels.of(jar))));
      node(classPathId(loader), Shape.CLASS_PATH, lines);
    }
  }

  private void edges(LoaderPlan loader) {
    if (loader.parents.isEmpty()) {
      edge(id(loader), id(Labels.PLATFORM), Arrow.PARENT, "parent");
    }
    for (int i = 0; i < loader.parents.size(); i++) {
      String label = loader.parents.size() == 1 ? "parent" : "parent " + (i + 1);
      edge(id(loader), id(loader.parents.get(i)), Arrow.PARENT, label);
    }
    for (PlannedModule module : loader.modules()) {
      edge(id(module), id(loader), Arrow.DEFINES, "");
      for (Requirement requirement : Requirement.of(module)) {
        if (requirement.target != null) {
          edge(id(module), id(requirement.target), Arrow.REQUIRES, requirement.keywords());
        }
      }
    }
    if (!loader.classPath().isEmpty()) {
      edge(classPathId(loader), id(loader), Arrow.DEFINES, "");
    }
  }

  private String classPathId(LoaderPlan loader) {
    return id(loader) + "_jars";
  }

  private String id(Object part) {
    ids.putIfAbsent(part, "n" + ids.size());
    return String.valueOf(ids.get(part));
  }
}
