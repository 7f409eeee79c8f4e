package dev.layersandbox.layers.plan;

import dev.layersandbox.layers.jvm.Jdk;
import dev.layersandbox.layers.spec.Entry;
import dev.layersandbox.layers.spec.Problems;
import dev.layersandbox.repository.Artifact;
import dev.layersandbox.repository.Version;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Requires;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fills one loader of a classic chain, where every jar is on the class path. Descriptors only say
 * what else to take from the repositories.
 */
final class FlatPlanner {
  private final LayerPlan layer;
  private final LoaderPlan loader;
  private final Surroundings around;
  private final Problems problems;
  private final EntryReader reader;
  private final List<Listed> jars = new ArrayList<>();

  FlatPlanner(LayerPlan layer, LoaderPlan loader, Surroundings around, Problems problems) {
    this.layer = layer;
    this.loader = loader;
    this.around = around;
    this.problems = problems;
    this.reader = new EntryReader(layer, around.catalog, around.host, problems);
  }

  void add(List<Entry> entries, boolean asModules) {
    for (Entry entry : entries) {
      // A name may stand for a jar that is listed beside it.
      if (entry.kind != Entry.Kind.MODULE
          || !entry.version().isEmpty()
          || (named(entry.moduleName(), false) == null && Jdk.module(entry.moduleName()) == null)) {
        jars.addAll(reader.read(entry, asModules));
      }
    }
  }

  @Nullable Artifact addMainJar(Entry entry) {
    List<Listed> parts = reader.readMainJar(entry);
    jars.addAll(parts);
    return parts.isEmpty() ? null : parts.get(0).artifact;
  }

  /** Returns the jar of a module that this loader must see, and adds it if it does not yet. */
  @Nullable Artifact need(Entry module) {
    if (!module.version().isEmpty() || named(module.moduleName(), true) == null) {
      add(List.of(module), true);
    }
    return named(module.moduleName(), true);
  }

  /** Returns the first jar, here or also upstream, that would be a module of this name. */
  @Nullable Artifact named(String name, boolean orUpstream) {
    Stream<Artifact> inherited =
        orUpstream
            ? loader.upstream.stream().flatMap(other -> other.artifacts().stream())
            : Stream.empty();
    return Stream.concat(jars.stream().map(jar -> jar.artifact), inherited)
        .filter(
            jar -> jar.name().equals(name) && (!jar.isDirectory() || jar.descriptor().isPresent()))
        .findFirst()
        .orElse(null);
  }

  void finish() {
    int followed = 0;
    do {
      ModuleSources brought = new ModuleSources(reader, loader.overrides, problems);
      new Dependencies(loader, brought, around, problems).select(jars);
      Set<Path> present = jars.stream().map(jar -> jar.artifact.path()).collect(Collectors.toSet());
      brought.plain.stream().filter(jar -> present.add(jar.artifact.path())).forEach(jars::add);
      for (int end = jars.size(); followed < end; followed++) {
        addRequired(jars.get(followed));
      }
    } while (followed < jars.size());
    ClassPath classPath = new ClassPath(layer, loader, problems);
    jars.forEach(classPath::add);
    loader.buildRoutes();
  }

  /** A class path starts without what is missing, so that is only noted. */
  private void addRequired(Listed jar) {
    for (Requires requires :
        new TreeSet<>(jar.artifact.descriptor().map(ModuleDescriptor::requires).orElse(Set.of()))) {
      String name = requires.name();
      if (requires.modifiers().contains(Requires.Modifier.STATIC)
          || around.host.module(name) != null
          || named(name, true) != null
          || Jdk.isUnresolved(name)) {
        continue;
      }
      Artifact found =
          requires
              .rawCompiledVersion()
              .map(version -> around.catalog.exact(name, Version.of(version)))
              .orElse(null);
      found = found != null ? found : around.catalog.highest(name);
      if (found != null) {
        jars.add(new Listed(found, jar.place));
        loader.broughtBy.put(found.path(), jar.artifact);
      } else {
        problems.note(
            jar.place,
            jar.artifact + " requires module " + name + ", which is not in any repository");
      }
    }
  }
}
