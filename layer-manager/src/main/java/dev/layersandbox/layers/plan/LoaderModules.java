package dev.layersandbox.layers.plan;

import dev.layersandbox.layers.spec.ModuleOverride;
import dev.layersandbox.layers.spec.Problems;
import java.lang.module.ModuleDescriptor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Makes a loader's modules from the chosen jars, with their overrides and every repair. */
final class LoaderModules {
  private final LoaderPlan loader;
  private final ModuleSources sources;
  private final Problems problems;
  private final Map<String, Draft> drafts = new LinkedHashMap<>();
  private final Set<Path> draftedFiles = new HashSet<>();

  /** The owner of each package. */
  private final Map<String, Draft> owners = new HashMap<>();

  /** For a module's name, the modules that now hold some of what its users expect in it. */
  private final Map<String, Set<String>> continuations = new HashMap<>();

  /** The jars that nothing made modules. */
  final List<Listed> classPath = new ArrayList<>();

  LoaderModules(LoaderPlan loader, ModuleSources sources, Problems problems) {
    this.loader = loader;
    this.sources = sources;
    this.problems = problems;
  }

  void make(Map<String, Listed> chosen, Surroundings around) {
    chosen.forEach(this::draft);
    for (Listed jar : sources.plain) {
      place(jar, chosen);
    }
    if (drafts.isEmpty()) {
      return;
    }
    for (Draft module : drafts.values()) {
      if (module.isAutomatic()) {
        AutomaticModules.repair(module, problems);
      } else {
        module.packages.forEach(name -> owners.putIfAbsent(name, module));
        module.requireOverlookedJdkServices();
      }
    }
    chooseOwners();
    for (Draft module : drafts.values()) {
      share(module.jar, module.givenUp, module.name);
    }
    for (Listed jar : classPath) {
      share(jar, jar.artifact.packages(), null);
    }
    new ServiceFiles(loader, owners, around, problems).declare(drafts.values(), classPath);
    for (Draft module : drafts.values()) {
      PlannedModule planned =
          new PlannedModule(build(module), loader, module.jar.artifact, module.jar.place);
      loader.modules.put(module.name, planned);
      loader.modulesByFile.putIfAbsent(module.jar.artifact.path(), planned);
    }
  }

  private void draft(String name, Listed jar) {
    drafts.put(name, loader.overrides.draft(jar, name));
    draftedFiles.add(jar.artifact.path());
  }

  /** A plain jar with the name of a chosen module becomes a module beside it. */
  private void place(Listed jar, Map<String, Listed> chosen) {
    String name = loader.overrides.nameOf(jar.artifact);
    Listed keeper = chosen.get(name);
    if (keeper != null && draftedFiles.contains(jar.artifact.path())) {
      return;
    }
    if (keeper == null || !jar.isPlain() || jar.artifact.isDirectory()) {
      classPath.add(jar);
      return;
    }
    int number = 2;
    while (drafts.containsKey(name + "._" + number)) {
      number++;
    }
    String derived = name + "._" + number;
    draft(derived, jar);
    continuations.computeIfAbsent(name, first -> new LinkedHashSet<>()).add(derived);
    problems.note(
        jar.place,
        Overrides.fileName(jar.artifact)
            + " is named "
            + derived
            + ", because "
            + Overrides.fileName(keeper.artifact)
            + " is "
            + name
            + "; a module that requires that reads both");
  }

  /** After the explicit modules, the jar that was given first wins, as on a class path. */
  private void chooseOwners() {
    Set<Draft> automatic = new LinkedHashSet<>();
    Map<Listed, Draft> byJar = new HashMap<>();
    drafts.values().forEach(module -> byJar.put(module.jar, module));
    for (Listed jar : sources.plain) {
      Draft module = byJar.get(jar);
      if (module != null) {
        automatic.add(module);
      }
    }
    automatic.addAll(drafts.values());
    automatic.removeIf(module -> !module.isAutomatic());
    InheritedPackages.settle(loader, drafts, automatic, problems);
    for (Draft module : automatic) {
      for (String packageName : new ArrayList<>(module.packages)) {
        if (owners.putIfAbsent(packageName, module) != null) {
          module.giveUp(packageName);
        }
      }
    }
  }

  /** Has a jar's classes in the packages that modules own defined in those modules. */
  private void share(Listed jar, Set<String> packages, @Nullable String moduleName) {
    Map<Draft, Set<String>> byOwner = new LinkedHashMap<>();
    for (String packageName : new TreeSet<>(packages)) {
      Draft owner = owners.get(packageName);
      if (owner != null) {
        owner.reveal(packageName);
        byOwner.computeIfAbsent(owner, first -> new TreeSet<>()).add(packageName);
      }
      if (owner != null || moduleName != null) {
        loader.guests.computeIfAbsent(packageName, first -> new ArrayList<>()).add(jar.artifact);
      }
    }
    byOwner.forEach(
        (owner, shared) -> {
          loader
              .guestsOfModules
              .computeIfAbsent(owner.name, first -> new ArrayList<>())
              .add(jar.artifact);
          if (moduleName != null) {
            continuations
                .computeIfAbsent(moduleName, first -> new LinkedHashSet<>())
                .add(owner.name);
          }
          problems
              .note(
                  jar.place,
                  Overrides.fileName(jar.artifact)
                      + " shares packages with module "
                      + owner.name
                      + ", which defines the classes of both there, its own first")
              .with("packages", String.join(", ", shared));
        });
  }

  private ModuleDescriptor build(Draft module) {
    try {
      return module.build();
    } catch (IllegalArgumentException | IllegalStateException e) {
      ModuleOverride override = loader.overrides.of(module.jar.artifact);
      problems
          .error(
              override == null ? module.jar.place : override.place,
              "the descriptor of " + module.jar.artifact + " cannot be mended so")
          .with("cause", String.valueOf(e.getMessage()))
          .fix("correct its override, or list it in \"classpath\"");
      return module
          .jar
          .artifact
          .descriptor()
          .orElse(ModuleDescriptor.newAutomaticModule(module.name).build());
    }
  }

  /**
   * Lets code link as it would have without the repairs. The JDK's resolver knows nothing of these
   * edges.
   */
  void addReads(Surroundings around) {
    continuations.forEach(
        (name, others) -> others.forEach(other -> module(name).continuations.add(module(other))));
    loader.modules().forEach(this::closeCycles);
    boolean automaticDone = false;
    for (PlannedModule reader : loader.modules()) {
      if (reader.descriptor.isAutomatic() && automaticDone) {
        continue;
      }
      automaticDone |= reader.descriptor.isAutomatic();
      List<PlannedModule> more = new ArrayList<>(reader.continuations);
      reader.reads.forEach(read -> more.addAll(read.continuations));
      if (loader.guestsOfModules.containsKey(reader.name()) && !reader.descriptor.isAutomatic()) {
        more.addAll(loader.modules());
        more.addAll(around.outerModules(loader));
      }
      more.removeIf(other -> other == reader);
      reader.reads.addAll(more);
    }
  }

  /** A {@code requires} that was removed to break a cycle is still needed to link. */
  private void closeCycles(PlannedModule reader) {
    ModuleOverride override = loader.overrides.of(reader.artifact());
    for (String item : override == null ? List.<String>of() : override.items("requires")) {
      PlannedModule removed = item.startsWith("-") ? loader.module(item.substring(1)) : null;
      if (removed != null
          && !reader.descriptor.isAutomatic()
          && ModuleGraph.requires(removed, reader)) {
        reader.reads.add(removed);
        ModuleGraph.addImplied(reader);
      }
    }
  }

  private PlannedModule module(String name) {
    return Objects.requireNonNull(loader.module(name));
  }
}
