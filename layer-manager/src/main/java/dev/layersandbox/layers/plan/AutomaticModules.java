package dev.layersandbox.layers.plan;

import dev.layersandbox.layers.jvm.Classes;
import dev.layersandbox.layers.jvm.Jdk;
import dev.layersandbox.repository.Artifact;
import java.lang.module.ModuleDescriptor;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Describes a plain jar as an automatic module. Where the JDK would refuse the jar, the part that
 * no module may have is left out of the descriptor, and is found as on a class path.
 */
final class AutomaticModules {
  private AutomaticModules() {}

  static ModuleDescriptor describe(Artifact jar) {
    Set<String> packages = new LinkedHashSet<>(jar.packages());
    packages.removeIf(name -> Jdk.ownerOf(name) != null || name.startsWith("java."));
    ModuleDescriptor.Builder module =
        ModuleDescriptor.newAutomaticModule(jar.name()).packages(packages);
    try {
      module.version(jar.version().toString());
    } catch (IllegalArgumentException none) {
      // The JDK leaves such a module without a version too.
    }
    for (Map.Entry<String, List<String>> service : jar.serviceFiles().entrySet()) {
      List<String> providers = new ArrayList<>(new LinkedHashSet<>(service.getValue()));
      providers.removeIf(provider -> !packages.contains(Classes.packageOf(provider)));
      try {
        module.provides(service.getKey(), providers);
      } catch (IllegalArgumentException notAService) {
        // It has no provider in this jar, or is some other file. It stays a resource.
      }
    }
    String mainClass = jar.attribute("Main-Class").orElse("").replace('/', '.');
    if (packages.contains(Classes.packageOf(mainClass))) {
      try {
        module.mainClass(mainClass);
      } catch (IllegalArgumentException illegalName) {
        // The module then has no main class, as under the JDK.
      }
    }
    return module.build();
  }
}
