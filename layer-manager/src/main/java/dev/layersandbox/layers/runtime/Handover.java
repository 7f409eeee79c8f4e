package dev.layersandbox.layers.runtime;

import dev.layersandbox.layers.LayerException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts loaded layers in the place of deployed ones, or else closes them. Used once, by one thread.
 */
final class Handover {
  final List<RunningLayer> arriving;
  final Retired retired;

  private final Registry registry;
  private final Closing closing;
  private final List<RunningLayer> leaving;

  /** What has taken the place of the old layers; null while they have it. */
  private @Nullable List<RunningLayer> installed;

  private boolean stopped;

  Handover(
      Registry registry, Closing closing, List<RunningLayer> leaving, List<RunningLayer> arriving) {
    this.registry = registry;
    this.closing = closing;
    this.leaving = leaving;
    this.arriving = arriving;
    this.retired = new Retired(leaving);
  }

  void startFirst(Consumer<RunningLayer> check) {
    closingOnFailure(
        arriving,
        () -> {
          arriving.forEach(check);
          install(arriving, servicesInUse());
        });
  }

  /** {@code reload} loads the old plans afresh, to fall back on. */
  void stopFirst(Consumer<RunningLayer> check, Supplier<List<RunningLayer>> reload) {
    Map<String, Map<Class<?>, Boolean>> inUse = servicesInUse();
    List<RunningLayer> spare = new ArrayList<>();
    try {
      closingOnFailure(
          arriving,
          () -> {
            arriving.forEach(check);
            if (leaving.stream().anyMatch(RunningLayer::isOnStack)) {
              throw new IllegalStateException(
                  "A layer cannot be restarted from within a call to it");
            }
            // Now, while the old layers still have their jars open.
            spare.addAll(loadSpare(reload));
            registry.shut(leaving);
            stopped = true;
            closing.closeFully(leaving);
            install(arriving, inUse);
          });
    } catch (LayerException failure) {
      throw stopped
          ? new LayerException(failure.getMessage() + "\n" + fallBack(spare, inUse))
          : failure;
    } finally {
      // It has run no code, unless it was installed or closed above.
      spare.forEach(RunningLayer::release);
      if (stopped && installed == null) {
        installed = List.of();
        registry.remove(leaving);
      }
    }
  }

  private static List<RunningLayer> loadSpare(Supplier<List<RunningLayer>> reload) {
    try {
      return reload.get();
    } catch (LayerException directoryIsGone) {
      return List.of();
    }
  }

  private String fallBack(List<RunningLayer> spare, Map<String, Map<Class<?>, Boolean>> inUse) {
    List<RunningLayer> layers = new ArrayList<>(spare);
    spare.clear();
    if (layers.isEmpty()) {
      return "The old version's files are gone, so it is undeployed.";
    }
    try {
      closingOnFailure(layers, () -> install(layers, inUse));
      return "The old version was started again.";
    } catch (LayerException e) {
      return "The old version did not start again, and is undeployed:\n" + e.getMessage();
    }
  }

  private Map<String, Map<Class<?>, Boolean>> servicesInUse() {
    Map<String, Map<Class<?>, Boolean>> inUse = new HashMap<>();
    leaving.forEach(old -> inUse.put(old.name(), old.services.inUse()));
    return inUse;
  }

  private void install(List<RunningLayer> layers, Map<String, Map<Class<?>, Boolean>> inUse) {
    layers.forEach(layer -> layer.services.prepare(inUse.getOrDefault(layer.name(), Map.of())));
    registry.swap(leaving, layers);
    installed = layers;
  }

  private void closingOnFailure(List<RunningLayer> layers, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error e) {
      closing.closeFully(layers);
      throw e;
    }
  }

  /** Tells of what has changed, if anything has, and closes the old layers. */
  void finish(Events events, long startNanos) {
    if (installed == null) {
      return;
    }
    events.announce(leaving, installed, startNanos);
    retired.announceUnloading(events);
    if (!stopped) {
      closing.close(leaving);
    }
  }
}
