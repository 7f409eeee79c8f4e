package dev.layersandbox.layers.plan;

import dev.layersandbox.layers.jvm.Classes;
import dev.layersandbox.layers.spec.Problems;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns service files into {@code provides}. {@code ServiceLoader} skips a line whose class is in a
 * named module, so the module that has the class must declare it, whichever jar has the file.
 */
final class ServiceFiles {
  private final LoaderPlan loader;
  private final Map<String, Draft> owners;
  private final Surroundings around;
  private final Problems problems;

  ServiceFiles(
      LoaderPlan loader, Map<String, Draft> owners, Surroundings around, Problems problems) {
    this.loader = loader;
    this.owners = owners;
    this.around = around;
    this.problems = problems;
  }

  void declare(Collection<Draft> modules, List<Listed> classPath) {
    for (Draft module : modules) {
      if (module.isAutomatic()) {
        module
            .jar
            .artifact
            .serviceFiles()
            .forEach((service, providers) -> declareOwn(module, service, providers));
      } else if (!module.givenUp.isEmpty()) {
        module
            .provides()
            .forEach(
                (service, providers) ->
                    providers.forEach(
                        provider -> {
                          if (module.givenUp.contains(Classes.packageOf(provider))) {
                            declare(module.jar, service, provider);
                          }
                        }));
      }
    }
    for (Listed jar : classPath) {
      jar.artifact
          .serviceFiles()
          .forEach(
              (service, providers) ->
                  providers.forEach(provider -> declare(jar, service, provider)));
    }
  }

  private void declareOwn(Draft module, String service, List<String> providers) {
    List<String> undeclared = new ArrayList<>(providers);
    undeclared.removeIf(provider -> declare(module.jar, service, provider));
    if (undeclared.isEmpty()) {
      return;
    }
    loader
        .looseProviders
        .computeIfAbsent(module.jar.artifact, first -> new HashMap<>())
        .put(service, undeclared);
    problems
        .note(
            module.jar.place,
            Overrides.fileName(module.jar.artifact)
                + " has lines in META-INF/services/"
                + service
                + " that no module here can provide; they count only if the class path has such a class")
        .with("first", undeclared.get(0));
  }

  /** Returns whether a module now answers for the provider. */
  private boolean declare(Listed jar, String service, String provider) {
    String packageName = Classes.packageOf(provider);
    Draft owner = owners.get(packageName);
    if (owner == null
        || !AutomaticModules.isClassName(service)
        || !AutomaticModules.isClassName(provider)) {
      return false;
    }
    if (!owner.isAutomatic()) {
      // An explicit module speaks for its own classes, and must read the service's module.
      String exporter =
          loader.guestsIn(packageName).contains(jar.artifact)
              ? moduleWith(Classes.packageOf(service))
              : null;
      if (exporter == null) {
        return false;
      }
      owner.require(exporter);
    }
    if (owner.provide(service, provider) && owner.jar != jar) {
      problems.note(
          jar.place,
          "module "
              + owner.name
              + " provides "
              + provider
              + " for "
              + Overrides.fileName(jar.artifact)
              + ", because it has that package");
    }
    return true;
  }

  private @Nullable String moduleWith(String packageName) {
    Draft own = owners.get(packageName);
    if (own != null) {
      return own.name;
    }
    for (PlannedModule outer : around.outerModules(loader)) {
      if (outer.descriptor.packages().contains(packageName)) {
        return outer.name();
      }
    }
    return null;
  }
}
