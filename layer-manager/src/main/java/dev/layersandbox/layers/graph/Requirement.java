package dev.layersandbox.layers.graph;

import dev.layersandbox.layers.jvm.Jdk;
import dev.layersandbox.layers.plan.LoaderPlan;
import dev.layersandbox.layers.plan.PlannedModule;
import java.lang.module.ModuleDescriptor.Requires;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A {@code requires}, with the module that the plan chose for it. */
final class Requirement {
  final String name;
  final List<String> modifiers = new ArrayList<>();

  /** Null for a module of the JDK, and for one that is absent. */
  final @Nullable PlannedModule target;

  private Requirement(Requires requires, @Nullable PlannedModule target) {
    name = requires.name();
    for (Requires.Modifier modifier :
        List.of(Requires.Modifier.STATIC, Requires.Modifier.TRANSITIVE)) {
      if (requires.modifiers().contains(modifier)) {
        modifiers.add(modifier.name().toLowerCase(Locale.ROOT));
      }
    }
    this.target = target;
  }

  /** Leaves out {@code java.base}, which every module requires. */
  static List<Requirement> of(PlannedModule module) {
    if (module.descriptor.isAutomatic()) {
      return List.of();
    }
    Map<String, PlannedModule> reads = new HashMap<>();
    for (PlannedModule read : module.reads()) {
      if (read.loader != null) {
        reads.putIfAbsent(read.name(), read);
      }
    }
    List<Requirement> all = new ArrayList<>();
    for (Requires requires : new TreeSet<>(module.descriptor.requires())) {
      if (!requires.name().equals("java.base")) {
        all.add(new Requirement(requires, reads.get(requires.name())));
      }
    }
    return all;
  }

  boolean isOfJdk() {
    return target == null && (Jdk.module(name) != null || Jdk.isUnresolved(name));
  }

  @Nullable LoaderPlan loader() {
    return target == null ? null : target.loader;
  }

  /** Returns {@code requires} and its modifiers, as in a module declaration. */
  String keywords() {
    return ("requires " + String.join(" ", modifiers)).trim();
  }

  /** Names the target, and says where it is unless that is {@code home}. */
  String describeFrom(LoaderPlan home) {
    LoaderPlan loader = loader();
    if (loader == null) {
      return keywords() + " " + name + (isOfJdk() ? " (JDK)" : " (absent)");
    }
    return keywords() + " " + target + (loader == home ? "" : " in " + loader.name);
  }
}
