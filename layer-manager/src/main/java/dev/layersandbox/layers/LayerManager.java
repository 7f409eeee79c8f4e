package dev.layersandbox.layers;

import dev.layersandbox.layers.plan.Host;
import dev.layersandbox.layers.plan.Plan;
import dev.layersandbox.layers.runtime.Deployment;
import dev.layersandbox.layers.runtime.RunningLayer;
import dev.layersandbox.layers.spec.ConfigurationFile;
import dev.layersandbox.layers.spec.LayerDefinition;
import dev.layersandbox.repository.Repository;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Deploys layers in the running JVM, and owns them until it is closed. Thread safe. Warnings go to
 * the {@link System.Logger} named {@code dev.layersandbox.layers}.
 */
public final class LayerManager implements AutoCloseable {
  private final Object lock = new Object();
  private final List<Repository> repositories;
  private final Deployment deployment;
  private final Map<String, Layer> layers = new LinkedHashMap<>();
  private boolean closed;

  private LayerManager(Builder builder) {
    repositories = new ArrayList<>(builder.repositories);
    List<Consumer<Denial>> listeners = new ArrayList<>(builder.denialListeners);
    deployment =
        new Deployment(
            new Host(builder.shared),
            denial -> listeners.forEach(listener -> notify(listener, denial)));
  }

  private static void notify(Consumer<Denial> listener, Denial denial) {
    try {
      listener.accept(denial);
    } catch (Throwable e) {
      Deployment.logger().log(System.Logger.Level.WARNING, "A denial listener failed", e);
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * Deploys a layer whose parents are deployed. None of its code runs yet.
   *
   * @throws LayerException naming every problem; nothing has changed then
   */
  public Layer deploy(LayerSpec spec) {
    return deploy(List.of(spec.definition), repositories, List.of()).get(0);
  }

  /**
   * Deploys every layer of a JSON configuration, or none, and returns them parents first. The
   * file's repositories are searched before the manager's.
   *
   * @throws LayerException naming every problem; nothing has changed then
   */
  public List<Layer> deploy(Path configuration) {
    ConfigurationFile file = ConfigurationFile.read(configuration);
    List<Repository> searched = Deployment.repositories(file.repositories);
    searched.addAll(repositories);
    List<LayerDefinition> definitions = new ArrayList<>();
    file.layers.values().forEach(layer -> definitions.add(layer.build()));
    return deploy(definitions, searched, List.of(configuration));
  }

  private List<Layer> deploy(
      List<LayerDefinition> definitions, List<Repository> searched, List<Path> inputs) {
    List<Layer> deployed = new ArrayList<>();
    Plan plan;
    synchronized (lock) {
      if (closed) {
        throw new IllegalStateException("The layer manager is closed");
      }
      plan = deployment.plan(definitions, searched);
      for (RunningLayer running : deployment.deploy(plan, inputs, false)) {
        Layer layer = new Layer(running);
        layers.put(layer.name(), layer);
        deployed.add(layer);
      }
    }
    if (plan.needsStrongEncapsulation()) {
      plan.problems
          .warning(
              "",
              "up to JDK 15, class-path code can get around a policy through the JDK's internal classes")
          .fix("start the JVM with --illegal-access=deny");
    }
    for (String warning : plan.problems.warnings()) {
      Deployment.logger().log(System.Logger.Level.WARNING, warning);
    }
    return deployed;
  }

  public Optional<Layer> layer(String name) {
    synchronized (lock) {
      return Optional.ofNullable(layers.get(name));
    }
  }

  /** Closes every layer and its files. Calls to their services fail from then on. */
  @Override
  public void close() {
    synchronized (lock) {
      closed = true;
      layers.clear();
      deployment.close();
    }
  }

  /** Not thread safe. */
  public static final class Builder {
    private final List<Repository> repositories = new ArrayList<>();
    private final List<Class<?>> shared = new ArrayList<>();
    private final List<Consumer<Denial>> denialListeners = new ArrayList<>();

    private Builder() {}

    /**
     * Adds a repository; they are searched in this order. With none, only paths can be deployed.
     */
    public Builder repository(Repository repository) {
      repositories.add(Objects.requireNonNull(repository));
      return this;
    }

    /**
     * Shows every layer the host's own copy of these types' packages. Nothing else of the host is
     * visible.
     */
    public Builder share(Class<?>... types) {
      shared.addAll(List.of(types));
      return this;
    }

    /**
     * Adds a listener for every denial, even one whose exception the layer swallows. It runs on the
     * thread that was refused, with the host's rights; what it throws is logged.
     */
    public Builder onDenial(Consumer<Denial> listener) {
      denialListeners.add(Objects.requireNonNull(listener));
      return this;
    }

    public LayerManager build() {
      return new LayerManager(this);
    }
  }
}
