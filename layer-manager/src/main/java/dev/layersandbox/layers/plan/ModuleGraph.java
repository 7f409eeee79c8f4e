package dev.layersandbox.layers.plan;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Provides;
import java.lang.module.ModuleDescriptor.Requires;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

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
    Set<PlannedModule> readable = new LinkedHashSet<>();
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
    Set<PlannedModule> passedOn = new LinkedHashSet<>();
    for (PlannedModule other : readable) {
      // Apart, a module passes on only its own loader's automatic modules.
      if (other.descriptor.isAutomatic()
          && (other.loader == loader || !loader.automaticModulesApart)) {
        passedOn.add(other);
      }
    }
    for (PlannedModule module : automatic) {
      module.reads = readable;
      module.implied = passedOn;
    }
  }

  /** For an explicit module. */
  static void addImplied(PlannedModule module) {
    addImplied(module.reads, module);
  }

  /** Adds to the modules that are read all that they pass on, except for the reader itself. */
  static void addImplied(Set<PlannedModule> reads, @Nullable PlannedModule reader) {
    Set<Set<PlannedModule>> taken = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<PlannedModule> pending = new ArrayDeque<>(reads);
    while (!pending.isEmpty()) {
      Set<PlannedModule> passedOn = pending.remove().implied;
      if (!passedOn.isEmpty() && taken.add(passedOn)) {
        for (PlannedModule implied : passedOn) {
          if (implied != reader && reads.add(implied)) {
            pending.add(implied);
          }
        }
      }
    }
  }

  /** Whether a chain of {@code requires} leads from one module to another. */
  static boolean requires(PlannedModule from, PlannedModule to) {
    Set<PlannedModule> seen = new HashSet<>(List.of(from));
    Deque<PlannedModule> pending = new ArrayDeque<>(seen);
    while (!pending.isEmpty() && !seen.contains(to)) {
      PlannedModule next = pending.remove();
      if (!next.descriptor.isAutomatic()) {
        next.reads.stream().filter(seen::add).forEach(pending::add);
      }
    }
    return seen.contains(to);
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
