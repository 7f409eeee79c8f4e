package dev.layersandbox.layers.retire;

import dev.layersandbox.layers.LayerException;
import dev.layersandbox.layers.jvm.Call;
import dev.layersandbox.layers.jvm.Hook;
import dev.layersandbox.layers.jvm.HookInstaller;
import dev.layersandbox.layers.jvm.JvmAccess;
import dev.layersandbox.layers.jvm.Preloader;
import dev.layersandbox.layers.policy.Enforcement;
import dev.layersandbox.layers.retire.Ledger.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Switches the recording of registrations on, once and for the life of the JVM. */
final class Recording {
  private static final AtomicReference<@Nullable String> FAILURE = new AtomicReference<>();
  private static boolean tried;
  private static boolean active;

  private Recording() {}

  /** Returns whether registrations are recorded. A limited caller cannot install hooks. */
  static synchronized boolean start() {
    if (!tried && JvmAccess.hasAgent() && !Enforcement.limitsCaller()) {
      tried = true;
      try {
        install();
        active = true;
      } catch (LayerException | LinkageError e) {
        FAILURE.set("this JDK lacks a hook, so only its public API is used");
      }
    }
    return active;
  }

  private static void install() {
    Preloader.load(Recording.class);
    // Linking these inside a hook would run into hooks again.
    Object unused = Owners.mostDerived(Owners.of(null), Owners.running());
    List<Hook> table = new ArrayList<>();
    table.addAll(ThreadHooks.table());
    table.addAll(Stragglers.table());
    table.addAll(ExecutorHooks.table());
    table.addAll(ResourceHooks.table());
    table.addAll(RegistryHooks.table());
    table.addAll(SecurityProviders.table());
    table.addAll(DefaultHooks.table());
    table.addAll(CacheHooks.table());
    HookInstaller.install(table);
  }

  /** A fault in the bookkeeping must not fail the operation that is observed. */
  static Consumer<Call> quietly(Consumer<Call> observer) {
    return call -> {
      try {
        observer.accept(call);
      } catch (RuntimeException | LinkageError e) {
        FAILURE.set("a registration was not recorded: " + e.getClass().getName());
      }
    };
  }

  /** Records one object of a call for its owner. See {@link Owners#of} for the plumbing. */
  static Consumer<Call> owned(
      Kind kind, Function<Call, @Nullable Object> subject, String... plumbing) {
    return quietly(
        call -> {
          Object object = subject.apply(call);
          if (object != null) {
            record(Owners.of(object, plumbing), kind, object);
          }
        });
  }

  /** Returns what went wrong since the last call, if anything did. */
  static @Nullable String takeFailure() {
    return FAILURE.getAndSet(null);
  }

  static void record(@Nullable Ledger owner, Kind kind, @Nullable Object... parts) {
    if (owner != null) {
      owner.record(kind, parts);
    }
  }
}
