package dev.layersandbox.layers.runtime;

import dev.layersandbox.layers.jvm.JvmAccess;
import dev.layersandbox.layers.loader.LoadedSide;
import dev.layersandbox.layers.plan.Link;
import dev.layersandbox.layers.plan.LoaderPlan;
import dev.layersandbox.layers.plan.PlannedModule;
import dev.layersandbox.layers.spec.Directive;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds the loaded form of a plan's loaders and modules, and makes its links. Not thread safe. */
final class Sides {
  private final Map<LoaderPlan, LoadedSide> sides = new HashMap<>();

  Sides(Collection<RunningLayer> layers) {
    layers.forEach(this::addWithAncestors);
  }

  private void addWithAncestors(RunningLayer layer) {
    if (sides.put(layer.plan.app, layer.app()) == null) {
      sides.put(layer.plan.platform, layer.platform());
      layer.parents.forEach(this::addWithAncestors);
    }
  }

  void add(LoaderPlan plan, LoadedSide side) {
    sides.put(plan, side);
  }

  LoadedSide side(LoaderPlan plan) {
    return Objects.requireNonNull(sides.get(plan));
  }

  Module module(PlannedModule planned) {
    return planned.loader == null
        ? ModuleLayer.boot().findModule(planned.name()).get()
        : side(planned.loader).module(planned);
  }

  void link(Link link) {
    Module source = module(link.source);
    List<Module> targets =
        link.target != null
            ? List.of(module(link.target))
            : List.of(
                side(link.layer.app).loader().getUnnamedModule(),
                side(link.layer.platform).loader().getUnnamedModule());
    LoadedSide owner = link.source.loader == null ? null : side(link.source.loader);
    for (Module target : targets) {
      if (owner == null && link.kind == Directive.Kind.READS) {
        JvmAccess.addReads(source, target);
      } else if (owner == null) {
        JvmAccess.grant(source, link.packageName, target, link.kind == Directive.Kind.OPENS);
      } else if (link.kind == Directive.Kind.READS) {
        owner.controller(link.source).addReads(source, target);
      } else if (link.kind == Directive.Kind.OPENS) {
        owner.controller(link.source).addOpens(source, link.packageName, target);
      } else {
        owner.controller(link.source).addExports(source, link.packageName, target);
      }
    }
    // The JDK changes who may use a class, but not which loader finds it.
    if (owner != null && link.kind == Directive.Kind.READS) {
      if (link.target == null) {
        link.layer
            .app
            .classPath()
            .forEach(jar -> owner.route(jar.packages(), side(link.layer.app)));
      } else if (link.target.loader != null) {
        owner.route(link.target.descriptor.packages(), side(link.target.loader));
      }
    } else if (owner != null) {
      LoaderPlan user = link.target == null ? link.layer.app : link.target.loader;
      if (user != null) {
        side(user).route(Set.of(link.packageName), owner);
      }
    }
  }
}
