package dev.layersandbox.layers.plan;

import dev.layersandbox.layers.jvm.Classes;
import dev.layersandbox.repository.Artifact;
import dev.layersandbox.repository.RepositoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a loader's modules can come from, beyond its own entries and its parents. */
final class Surroundings {
  final Plan plan;
  final Host host;
  final Catalog catalog;

  /** While the platform side is planned: what the app side lists, and it may not use. */
  final Set<String> appSideModules;

  Surroundings(Plan plan, Host host, Catalog catalog, Set<String> appSideModules) {
    this.plan = plan;
    this.host = host;
    this.catalog = catalog;
    this.appSideModules = appSideModules;
  }

  /** Returns the modules of the loaders upstream, nearest first, and then the host's. */
  List<PlannedModule> outerModules(LoaderPlan loader) {
    List<PlannedModule> all = new ArrayList<>();
    for (LoaderPlan upstream : loader.upstream) {
      all.addAll(upstream.modules());
    }
    all.addAll(host.modules());
    return all;
  }

  /**
   * Returns the jar of a shared API that the host has on its class path, if it is this module. It
   * satisfies a {@code requires}; the shared packages still come from the host.
   */
  @Nullable Artifact sharedApiModule(String name) {
    for (Class<?> type : host.sharedTypes()) {
      Path location = Classes.locationOf(type);
      if (location != null) {
        try {
          Artifact artifact = Artifact.read(location);
          if (artifact.name().equals(name)) {
            return artifact;
          }
        } catch (RepositoryException notAJar) {
          // The module is then reported as missing.
        }
      }
    }
    return null;
  }
}
