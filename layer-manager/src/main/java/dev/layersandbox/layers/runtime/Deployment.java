package dev.layersandbox.layers.runtime;

import dev.layersandbox.layers.jvm.JvmAccess;
import dev.layersandbox.layers.loader.LoadedSide;
import dev.layersandbox.layers.plan.Host;
import dev.layersandbox.layers.plan.LayerPlan;
import dev.layersandbox.layers.plan.Link;
import dev.layersandbox.layers.plan.LoaderPlan;
import dev.layersandbox.layers.plan.Plan;
import dev.layersandbox.layers.plan.PlannedModule;
import dev.layersandbox.layers.plan.Planner;
import dev.layersandbox.layers.policy.Domain;
import dev.layersandbox.layers.policy.Enforcement;
import dev.layersandbox.layers.policy.Observer;
import dev.layersandbox.layers.policy.Protection;
import dev.layersandbox.layers.spec.Directive;
import dev.layersandbox.layers.spec.LayerDefinition;
import dev.layersandbox.layers.spec.Placed;
import dev.layersandbox.layers.spec.Problem;
import dev.layersandbox.layers.spec.Problems;
import dev.layersandbox.repository.Repository;
import java.io.IOException;
import java.lang.module.FindException;
import java.lang.module.ResolutionException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The layers of one manager or one run. Not thread safe. */
public final class Deployment implements AutoCloseable {
  private final Host host;
  private final Observer observer;
  private final Map<LayerPlan, Domain> domains = new HashMap<>();
  private final List<Protection> protections = new ArrayList<>();
  private final Map<String, RunningLayer> layers = new LinkedHashMap<>();
  private final Map<String, LayerPlan> plans = new HashMap<>();
  private final Map<LoaderPlan, LoadedSide> sides = new HashMap<>();

  public Deployment(Host host, Observer observer) {
    this.host = host;
    this.observer = observer;
  }

  /** Opens repositories that a user named. One that is not there is a mistake, not an empty one. */
  public static List<Repository> repositories(List<Placed> directories) {
    Problems problems = new Problems();
    List<Repository> repositories = new ArrayList<>();
    for (Placed directory : directories) {
      Repository repository = Repository.at(Paths.get(directory.text));
      if (!repository.exists()) {
        problems.error(directory.place, "repository " + repository + " is not a directory");
      }
      repositories.add(repository);
    }
    problems.throwIfAny();
    return repositories;
  }

  /** Looked up on use, so that a run leaves the logging set-up to its application. */
  public static System.Logger logger() {
    return System.getLogger("dev.layersandbox.layers");
  }

  public Plan plan(List<LayerDefinition> definitions, List<Repository> repositories) {
    return Planner.plan(definitions, plans, repositories, host);
  }

  /**
   * Starts every layer of a plan, or none.
   *
   * @param inputs the files that the plan was made from, which layers may not change
   * @param alone whether the plan's one layer has the JVM to itself
   */
  public List<RunningLayer> deploy(Plan plan, List<Path> inputs, boolean alone) {
    boolean confined = Confinement.isNeeded(plan, alone);
    // Even a layer without limits has files that a limited one, deployed later, must not change.
    Protection protection =
        JvmAccess.hasAgent() && (confined || !alone) ? Confinement.protect(plan, inputs) : null;
    plan.problems.throwIfAny();
    if (confined) {
      Enforcement.start(!alone);
    }
    List<RunningLayer> started = new ArrayList<>();
    boolean complete = false;
    try {
      for (LayerPlan layer : plan.layers) {
        Domain domain = newDomain(layer);
        started.add(
            new RunningLayer(
                layer,
                domain,
                load(layer, layer.platform, domain),
                load(layer, layer.app, domain)));
      }
      plan.links.forEach(this::apply);
      complete = true;
    } finally {
      if (!complete) {
        plan.layers.forEach(this::release);
      }
    }
    for (RunningLayer layer : started) {
      layers.put(layer.plan.name(), layer);
      plans.put(layer.plan.name(), layer.plan);
    }
    if (protection != null) {
      protection.enable();
      protections.add(protection);
    }
    return started;
  }

  private Domain newDomain(LayerPlan layer) {
    List<Domain> parents = new ArrayList<>();
    layer.parents.forEach(parent -> parents.add(Objects.requireNonNull(domains.get(parent))));
    LayerDefinition definition = layer.definition;
    Domain domain =
        new Domain(
            layer.name(),
            definition.policy,
            parents,
            layer.artifactPaths(),
            definition.properties,
            observer);
    domains.put(layer, domain);
    return domain;
  }

  /**
   * Deletes the temp directories and leaves the loaders working, for a JVM that is about to end.
   */
  public void deleteTempFiles() {
    domains.values().forEach(Domain::retire);
  }

  private LoadedSide load(LayerPlan layer, LoaderPlan plan, Domain domain) {
    try {
      LoadedSide side = new LoadedSide(plan, host, domain, this::side);
      sides.put(plan, side);
      return side;
    } catch (IOException | FindException | ResolutionException | LayerInstantiationException e) {
      Problem problem =
          new Problem(layer.definition.place, "layer \"" + layer.name() + "\" cannot be defined")
              .with("cause", String.valueOf(e.getMessage()));
      throw (e instanceof IOException ? problem : problem.fix("list these jars in \"classpath\""))
          .exception();
    }
  }

  private LoadedSide side(LoaderPlan plan) {
    return Objects.requireNonNull(sides.get(plan));
  }

  Module module(PlannedModule planned) {
    return planned.loader == null
        ? ModuleLayer.boot().findModule(planned.name()).get()
        : side(planned.loader).module(planned);
  }

  private void apply(Link link) {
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

  public @Nullable RunningLayer find(String name) {
    return layers.get(name);
  }

  public List<RunningLayer> layers() {
    return new ArrayList<>(layers.values());
  }

  /** Closes every layer's files, children first. */
  @Override
  public void close() {
    List<RunningLayer> all = layers();
    layers.clear();
    plans.clear();
    protections.forEach(Protection::close);
    protections.clear();
    for (int i = all.size() - 1; i >= 0; i--) {
      all.get(i).markClosed();
      release(all.get(i).plan);
    }
  }

  private void release(LayerPlan layer) {
    Domain domain = domains.remove(layer);
    if (domain != null) {
      domain.retire();
    }
    for (LoaderPlan plan : List.of(layer.app, layer.platform)) {
      LoadedSide side = sides.remove(plan);
      try {
        if (side != null) {
          side.close();
        }
      } catch (IOException e) {
        logger().log(System.Logger.Level.WARNING, "A jar of " + plan.name + " did not close", e);
      }
    }
  }
}
