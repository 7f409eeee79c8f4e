package dev.layersandbox.layers.runtime;

import dev.layersandbox.layers.loader.LoadedSide;
import dev.layersandbox.layers.plan.LayerPlan;
import dev.layersandbox.layers.plan.PlannedModule;
import dev.layersandbox.layers.policy.Domain;
import dev.layersandbox.layers.policy.Protection;
import dev.layersandbox.layers.retire.Leftovers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A loaded layer. Once it is closed it holds no loader, so anyone may keep it. Thread safe. */
public final class RunningLayer {
  private static final AtomicLong SERIALS = new AtomicLong();

  public final LayerPlan plan;
  public final Services services = new Services(this);

  /** Higher than that of any ancestor. */
  final long serial = SERIALS.incrementAndGet();

  final long loadedAt = System.currentTimeMillis();
  final List<RunningLayer> parents;
  final Domain domain;
  final Gate gate = new Gate();
  final AtomicBoolean closingBegun = new AtomicBoolean();
  final CountDownLatch closed = new CountDownLatch(1);

  /** Children that are deployed, on their way in, or still closing. */
  final Set<RunningLayer> openChildren = ConcurrentHashMap.newKeySet(0);

  private final @Nullable Protection protection;
  private volatile List<LoadedSide> sides;
  private volatile @Nullable Leftovers leftovers;
  private @Nullable Object handle;

  /** The open layers of its starter, with this one. */
  private volatile Set<RunningLayer> neighbours = new HashSet<>(0);

  RunningLayer(
      LayerPlan plan,
      List<RunningLayer> parents,
      Domain domain,
      @Nullable Protection protection,
      LoadedSide app,
      LoadedSide platform,
      boolean replaceable) {
    this.plan = plan;
    this.parents = parents;
    this.domain = domain;
    this.protection = protection;
    this.sides = List.of(app, platform);
    leftovers =
        replaceable ? new Leftovers(plan.name(), domain, app.loader(), platform.loader()) : null;
    parents.forEach(parent -> parent.openChildren.add(this));
  }

  public String name() {
    return plan.name();
  }

  void join(Set<RunningLayer> open) {
    neighbours = open;
    open.add(this);
  }

  /** Returns its ancestors, and then every open layer of the same manager, oldest first. */
  public Set<RunningLayer> neighbours() {
    List<RunningLayer> ancestors = new ArrayList<>(parents);
    Set<RunningLayer> all = new LinkedHashSet<>();
    for (int i = 0; i < ancestors.size(); i++) {
      if (all.add(ancestors.get(i))) {
        ancestors.addAll(ancestors.get(i).parents);
      }
    }
    neighbours.stream().sorted(Comparator.comparing(layer -> layer.serial)).forEach(all::add);
    return all;
  }

  public boolean actsAs(Domain other) {
    return domain == other;
  }

  public LoadedSide app() {
    return side(0);
  }

  public LoadedSide platform() {
    return side(1);
  }

  private LoadedSide side(int index) {
    List<LoadedSide> open = sides;
    if (open.isEmpty()) {
      throw closedException();
    }
    return open.get(index);
  }

  /** Returns the app side and the platform side, or nothing once the layer is closed. */
  List<LoadedSide> sides() {
    return sides;
  }

  /** Returns the one object that stands for this layer in the public API. */
  public synchronized <T> T handle(Class<T> type, Function<RunningLayer, T> maker) {
    if (handle == null) {
      handle = maker.apply(this);
    }
    return type.cast(handle);
  }

  /** Finds a module of this layer, an ancestor or the boot layer. */
  Module module(PlannedModule planned) {
    return new Sides(List.of(this)).module(planned);
  }

  /** Begins a call, unless the layer is retired. Only calls to services are {@code counted}. */
  boolean enter(boolean counted) {
    return gate.enter(false, counted)
        || (gate.inFlight() > 0 && isOnStack() && gate.enter(true, counted));
  }

  /** Whether the current thread is in the middle of this layer's code. */
  boolean isOnStack() {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(frames -> frames.anyMatch(frame -> defines(frame.getDeclaringClass())));
  }

  boolean defines(Class<?> type) {
    return sides.stream().anyMatch(side -> side.loader() == type.getClassLoader());
  }

  /** Runs a task with the layer's context class loader and under its policy. */
  public <T> T call(Callable<T> task) throws Exception {
    ClassLoader previous = ContextLoader.swap(app().loader());
    try {
      return domain.call(task);
    } finally {
      ContextLoader.swap(previous);
    }
  }

  /**
   * Returns what the layer has left in the JVM; nothing under {@code run}, or once it is closed.
   */
  public Optional<Leftovers> leftovers() {
    return Optional.ofNullable(leftovers);
  }

  IllegalStateException closedException() {
    return new IllegalStateException(this + " is closed");
  }

  /** Deletes the temp directory and leaves the loaders working, for a JVM that is about to end. */
  public void deleteTempFiles() {
    domain.retire();
  }

  /** Closes the files and lets go of the loaders. Runs none of the layer's code. */
  void release() {
    List<LoadedSide> open = sides;
    gate.shut();
    sides = List.of();
    leftovers = null;
    services.forget();
    neighbours.remove(this);
    neighbours = new HashSet<>(0);
    open.forEach(Starter::close);
    domain.retire();
    if (protection != null) {
      protection.close();
    }
    parents.forEach(parent -> parent.openChildren.remove(this));
    closed.countDown();
  }

  @Override
  public String toString() {
    return "layer \"" + name() + "\"";
  }
}
