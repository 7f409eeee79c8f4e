package dev.layersandbox.layers.jvm;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Requires;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.module.ResolutionException;
import java.util.Optional;
import java.util.Set;

/** Where the resolvers of JDKs differ, found by trying on first use. */
public final class ResolverRules {
  /**
   * Whether a module may use or provide a type that it cannot see while one of its {@code requires
   * static} is absent. JDK 25 allows it and JDK 17 does not.
   */
  public static final boolean ALLOWS_OPTIONAL_SERVICES =
      resolves(
          ModuleDescriptor.newModule("sandbox.trial")
              .requires(Set.of(Requires.Modifier.STATIC), "sandbox.absent")
              .uses("sandbox.absent.Service")
              .build());

  private ResolverRules() {}

  private static boolean resolves(ModuleDescriptor descriptor) {
    ModuleReference module =
        new ModuleReference(descriptor, null) {
          @Override
          public ModuleReader open() {
            throw new UnsupportedOperationException("Resolving reads no content");
          }
        };
    ModuleFinder finder =
        new ModuleFinder() {
          @Override
          public Optional<ModuleReference> find(String name) {
            return name.equals(descriptor.name()) ? Optional.of(module) : Optional.empty();
          }

          @Override
          public Set<ModuleReference> findAll() {
            return Set.of(module);
          }
        };
    try {
      ModuleLayer.boot()
          .configuration()
          .resolve(finder, ModuleFinder.of(), Set.of(descriptor.name()));
      return true;
    } catch (ResolutionException refused) {
      return false;
    }
  }

  /**
   * Goes by name. From JDK 12 to 18, the boot layer's descriptors may come from the class-data
   * archive, whose enum constants are copies.
   */
  public static boolean isTransitive(Requires requires) {
    for (Requires.Modifier modifier : requires.modifiers()) {
      if (modifier.name().equals("TRANSITIVE")) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether those copies make the resolver overlook every {@code requires transitive} of the JDK.
   */
  public static boolean overlooksTransitive(Module ofJdk) {
    for (Requires requires : ofJdk.getDescriptor().requires()) {
      for (Requires.Modifier modifier : requires.modifiers()) {
        if (modifier != Requires.Modifier.valueOf(modifier.name())) {
          return true;
        }
      }
    }
    return false;
  }
}
