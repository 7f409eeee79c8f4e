package dev.layersandbox.layers.tooling;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.layersandbox.layers.LayerException;
import dev.layersandbox.layers.plan.LayerPlan;
import dev.layersandbox.layers.plan.Link;
import dev.layersandbox.layers.plan.Plan;
import dev.layersandbox.layers.plan.PlannedModule;
import dev.layersandbox.layers.policy.Observations;
import dev.layersandbox.layers.spec.ConfigurationFile;
import dev.layersandbox.layers.spec.Directive;
import dev.layersandbox.layers.spec.Entry;
import dev.layersandbox.layers.spec.Grants;
import dev.layersandbox.layers.spec.JsonOutput;
import dev.layersandbox.layers.spec.LayerDefinition;
import dev.layersandbox.layers.spec.Placed;
import dev.layersandbox.layers.spec.Problem;
import dev.layersandbox.layers.spec.Right;
import dev.layersandbox.layers.spec.Watch;
import dev.layersandbox.repository.Artifact;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Writes a run as a configuration: its layers as they were asked for, with the grants that they
 * used.
 */
final class LearnedConfiguration {
  private final Path file;
  private final Path base;
  private final Plan plan;
  private final RunRequest request;
  private final Observations observations;

  /** Refuses now, not after the run, a file that cannot or must not be written. */
  LearnedConfiguration(Path given, Plan plan, RunRequest request, Observations observations) {
    this.plan = plan;
    this.request = request;
    this.observations = observations;
    try {
      Path absolute = Files.exists(given) ? given.toRealPath() : given.toAbsolutePath();
      base = Objects.requireNonNull(given.toAbsolutePath().getParent()).toRealPath();
      file = absolute;
      if (!Files.isWritable(base)) {
        throw new IOException("its directory is read-only");
      }
      if (Files.exists(file) && (!Files.isRegularFile(file) || Files.size(file) > 0)) {
        ConfigurationFile.read(file);
      }
    } catch (IOException e) {
      throw new Problem("--learn", given + " cannot be written (" + e + ")").exception();
    } catch (LayerException notAConfiguration) {
      throw new Problem("--learn", given + " exists and is not a configuration")
          .fix("choose another name")
          .exception();
    }
  }

  /** Returns a line that says what became of the file. */
  synchronized String write() {
    Map<String, Object> layers = new LinkedHashMap<>();
    for (LayerPlan layer : plan.layers) {
      layers.put(layer.name(), layer(layer));
    }
    Map<String, Object> top = new LinkedHashMap<>();
    put(
        top,
        "repositories",
        request.namedRepositories(),
        directory -> path(Paths.get(directory.text)));
    top.put("layers", layers);
    if (!request.watches.isEmpty()) {
      top.put("watch", request.watches.stream().map(this::watch).collect(Collectors.toList()));
    }
    Path staged =
        file.resolveSibling("." + file.getFileName() + "." + ProcessHandle.current().pid());
    try {
      Files.write(staged, JsonOutput.pretty(top).getBytes(UTF_8));
      Files.move(staged, file, StandardCopyOption.ATOMIC_MOVE);
      return "Wrote " + file + ". Review it, then run with --config.";
    } catch (IOException e) {
      return file + " cannot be written (" + e + ")";
    }
  }

  private Map<String, Object> layer(LayerPlan layer) {
    LayerDefinition definition = layer.definition;
    Map<String, Object> json = new LinkedHashMap<>();
    put(json, "parents", definition.parents, parent -> parent.text);
    put(json, "platform", definition.platform, this::entry);
    put(json, "modules", modules(layer), Function.identity());
    put(json, "classpath", classPath(layer), Function.identity());
    PlannedModule mainModule = layer.mainModule();
    if (!layer.mainClass().isEmpty()) {
      json.put("main", (mainModule == null ? "" : mainModule.name() + "/") + layer.mainClass());
    }
    boolean needsUnsafe = false;
    for (Directive.Kind kind : Directive.Kind.values()) {
      List<String> directives = new ArrayList<>();
      for (Link link : plan.links) {
        if (link.layer == layer && link.kind == kind) {
          String target = link.target == null ? Directive.ALL_UNNAMED : link.target.name();
          directives.add(
              link.source.name()
                  + (link.packageName.isEmpty() ? "" : "/" + link.packageName)
                  + "="
                  + target);
          needsUnsafe |= link.revealsInternals();
        }
      }
      put(json, kind.name().toLowerCase(Locale.ROOT), directives, Function.identity());
    }
    if (!definition.properties.isEmpty()) {
      json.put("properties", definition.properties);
    }
    Map<Right, Set<String>> learned = observations.grants(layer.name());
    if (needsUnsafe) {
      learned.put(Right.UNSAFE, Set.of(""));
    }
    Grants stated = request.statedPolicy(layer.name());
    // A main layer has no caller to borrow from.
    Map<String, Object> policy = policy(stated, learned, definition.main == null);
    if (stated.all || !stated.library || !policy.isEmpty() || definition.main != null) {
      json.put("policy", stated.all ? "all" : policy);
    }
    return json;
  }

  private Map<String, Object> watch(Watch watch) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("directory", path(watch.directory));
    put(json, "parents", watch.parents, parent -> parent.text);
    json.put("policy", watch.policy.all ? "all" : policy(watch.policy, Map.of(), true));
    return json;
  }

  private Map<String, Object> policy(
      Grants stated, Map<Right, Set<String>> learned, boolean mayBorrow) {
    Map<String, Object> policy = side(stated::allowed, learned);
    Map<String, Object> deny = side(stated::denied, Map.of());
    if (stated.library && !policy.isEmpty() && mayBorrow) {
      policy.put("library", true);
    }
    if (!deny.isEmpty()) {
      policy.put("deny", deny);
    }
    return policy;
  }

  /** The format has no module path, so what the run took from it is listed. */
  private List<String> modules(LayerPlan layer) {
    LayerDefinition definition = layer.definition;
    List<String> modules = new ArrayList<>();
    definition.modules.forEach(entry -> modules.add(entry(entry)));
    if (definition.main != null
        && definition.main.module != null
        && !definition.main.module.version().isEmpty()) {
      modules.add(definition.main.module.text);
    }
    for (Artifact artifact : layer.app.artifacts()) {
      for (Entry element : definition.modulePath) {
        if (artifact.path().equals(element.path())
            || element.path().equals(artifact.path().getParent())) {
          modules.add(path(artifact.path()));
        }
      }
    }
    for (Placed name : definition.addModules) {
      PlannedModule own = layer.app.module(name.text);
      if (!name.text.startsWith("ALL-")
          && (own == null || !modules.contains(path(own.artifact().path())))) {
        modules.add(name.text);
      }
    }
    return modules;
  }

  /**
   * Jars that only a manifest names, outside its directory, would not be followed under a policy.
   */
  private List<String> classPath(LayerPlan layer) {
    List<String> entries = new ArrayList<>();
    Artifact mainJar = layer.mainJar();
    if (mainJar != null) {
      entries.add(path(mainJar.path()));
    }
    for (Entry entry : layer.definition.classpath) {
      if (!entry.optional || Files.exists(entry.path())) {
        entries.add(entry(entry));
      }
    }
    layer.farReferences.forEach(reference -> entries.add(path(reference)));
    return entries;
  }

  private Map<String, Object> side(
      Function<Right, List<Placed>> stated, Map<Right, Set<String>> learned) {
    Map<String, Object> json = new LinkedHashMap<>();
    for (Right right : Right.values()) {
      Set<String> values = new TreeSet<>(learned.getOrDefault(right, Set.of()));
      stated.apply(right).forEach(value -> values.add(value.text));
      if (right.takesValues()) {
        boolean isPath = right == Right.READ || right == Right.WRITE;
        put(json, right.key(), values, value -> isPath ? path(Paths.get(value)) : value);
      } else if (!values.isEmpty()) {
        json.put(right.key(), true);
      }
    }
    return json;
  }

  private String entry(Entry entry) {
    switch (entry.kind) {
      case PATH:
        return path(entry.path());
      case WILDCARD:
        return path(entry.path()) + "/*";
      default:
        return entry.text;
    }
  }

  /** Relative where it is beside the file, so the two can move together. Always reads as a path. */
  private String path(Path given) {
    Path absolute = given.toAbsolutePath();
    Path path = absolute.getRoot();
    for (Path name : absolute) {
      // Not normalize(): after a link, ".." is not the directory before it.
      path = name.toString().equals(".") ? path : path.resolve(name);
    }
    if (!path.startsWith(base)) {
      return path.toString();
    }
    String relative =
        path.equals(base) ? "." : path.subpath(base.getNameCount(), path.getNameCount()).toString();
    return relative.equals(".") || relative.matches("\\w.*(/.*|\\.jar)")
        ? relative
        : "./" + relative;
  }

  private static <T> void put(
      Map<String, Object> json, String key, Collection<T> items, Function<T, String> text) {
    Set<String> texts = new LinkedHashSet<>();
    items.forEach(item -> texts.add(text.apply(item)));
    if (!texts.isEmpty()) {
      json.put(key, new ArrayList<>(texts));
    }
  }
}
