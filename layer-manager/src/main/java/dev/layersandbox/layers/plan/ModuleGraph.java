package dev.layersandbox.layers.plan;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Provides;
import java.lang.module.ModuleDescriptor.Requires;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Works out which modules each of a loader's modules reads, by the JDK's rules. */
final class ModuleGraph {
  private ModuleGraph() {}

  static void connect(LoaderPlan loader, Surroundings around) {
    List<PlannedModule> automatic = new ArrayList<>();
    for (PlannedModule module : loader.modules()) {
      if (module.descriptor.isAutomatic()) {
        automatic.add(module);
      } else {
        addRequired(module, loader, around.host);
      }
    }
    if (!automatic.isEmpty()) {
      addEverything(automatic, loader, around);
    }
    for (PlannedModule module : loader.modules()) {
      if (!module.descriptor.isAutomatic()) {
        addImplied(module);
      }
    }
  }

  private static void addRequired(PlannedModule module, LoaderPlan loader, Host host) {
    for (Requires requires : module.descriptor.requires()) {
      PlannedModule required = host.module(requires.name());
      if (required == null) {
        required = loader.visible(requires.name());
      }
      if (required != null) {
        module.reads.add(required);
        if (requires.modifiers().contains(Requires.Modifier.TRANSITIVE)) {
          module.implied.add(required);
        }
      }
    }
  }

  /** Of modules that share a name or a package, automatic modules read only the nearest. */
  private static void addEverything(
      List<PlannedModule> automatic, LoaderPlan loader, Surroundings around) {
    List<PlannedModule> candidates = new ArrayList<>(loader.modules());
    candidates.addAll(around.outerModules(loader));
    List<PlannedModule> readable = new ArrayList<>();
    Set<String> names = new HashSet<>();
    Set<String> packages = new HashSet<>();
    for (PlannedModule candidate : candidates) {
      if (readable.contains(candidate)) {
        continue;
      }
      boolean own = candidate.loader == loader;
      Set<String> offered =
          own ? candidate.descriptor.packages() : candidate.exportsTo(automatic.get(0));
      if (own || (!names.contains(candidate.name()) && Collections.disjoint(packages, offered))) {
        readable.add(candidate);
        names.add(candidate.name());
        packages.addAll(offered);
      } else {
        loader.automaticModulesApart = true;
      }
    }
    // The JDK also has them read the host's modules, which the plan hides.
    for (Module hidden : ModuleLayer.boot().modules()) {
      if (around.host.module(hidden.getName()) == null
          && (names.contains(hidden.getName())
              || !Collections.disjoint(packages, hidden.getPackages()))) {
        loader.automaticModulesApart = true;
      }
    }
    for (PlannedModule module : automatic) {
      for (PlannedModule other : readable) {
        if (other != module) {
          module.reads.add(other);
          // Apart, a module passes on only its own loader's automatic modules.
          if (other.descriptor.isAutomatic()
              && (other.loader == loader || !loader.automaticModulesApart)) {
            module.implied.add(other);
          }
        }
      }
    }
  }

  static void addImplied(PlannedModule module) {
    Deque<PlannedModule> pending = new ArrayDeque<>(module.reads);
    while (!pending.isEmpty()) {
      for (PlannedModule implied : pending.remove().implied) {
        if (implied != module && module.reads.add(implied)) {
          pending.add(implied);
        }
      }
    }
  }

  /** Whether a chain of {@code requires} leads from one module to another. */
  static boolean requires(PlannedModule from, PlannedModule to, Set<PlannedModule> seen) {
    return from == to
        || (!from.descriptor.isAutomatic()
            && seen.add(from)
            && from.reads.stream().anyMatch(read -> requires(read, to, seen)));
  }

  /** Returns the types that a module uses or provides. */
  static Set<String> serviceTypes(ModuleDescriptor descriptor) {
    Set<String> types = new TreeSet<>(descriptor.uses());
    for (Provides provides : descriptor.provides()) {
      types.add(provides.service());
    }
    return types;
  }
}
