package dev.layersandbox.layers;

import dev.layersandbox.layers.runtime.RunningLayer;
import java.util.List;

/** A deployed layer. Its manager owns it and closes it. Thread safe. */
public final class Layer {
  private final RunningLayer running;

  Layer(RunningLayer running) {
    this.running = running;
  }

  public String name() {
    return running.plan.name();
  }

  /** Returns the app loader, which sees all that the layer's code sees. */
  public ClassLoader classLoader() {
    return running.app.loader();
  }

  /**
   * Returns the app side's module layer, from which the platform side and the parents are found.
   */
  public ModuleLayer moduleLayer() {
    return running.app.moduleLayer();
  }

  /**
   * Returns the layer's own providers of an interface, from {@code provides} and from {@code
   * META-INF/services}. Each is created once, and is called with the layer's context class loader.
   *
   * @throws LayerException if the interface is neither the JDK's nor shared
   * @throws IllegalStateException if the layer is closed
   */
  public <S> List<S> services(Class<S> service) {
    return running.services(service);
  }

  @Override
  public String toString() {
    return "layer \"" + name() + "\"";
  }
}
