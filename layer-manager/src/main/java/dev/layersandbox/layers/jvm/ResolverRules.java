package dev.layersandbox.layers.jvm;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Requires;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.module.ResolutionException;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Where the resolvers of JDKs differ, found by trying on first use. */
public final class ResolverRules {
  /** How an {@link IllegalAccessError} names a module, and the one that it does not read. */
  public static final Pattern UNREAD_MODULE =
      Pattern.compile("because module (\\S+) does not read module (\\S+)");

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
}
