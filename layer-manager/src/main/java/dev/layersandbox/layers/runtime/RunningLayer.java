package dev.layersandbox.layers.runtime;

import dev.layersandbox.layers.LayerException;
import dev.layersandbox.layers.loader.LoadedSide;
import dev.layersandbox.layers.loader.OwnProviders;
import dev.layersandbox.layers.plan.LayerPlan;
import dev.layersandbox.layers.policy.Domain;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A deployed layer. Thread safe. */
public final class RunningLayer {
  public final LayerPlan plan;
  public final LoadedSide app;
  final LoadedSide platform;
  final Domain domain;
  private final Map<Class<?>, List<?>> services = new HashMap<>();
  private volatile boolean closed;

  RunningLayer(LayerPlan plan, Domain domain, LoadedSide platform, LoadedSide app) {
    this.domain = domain;
    this.plan = plan;
    this.platform = platform;
    this.app = app;
  }

  /** Returns the layer's own providers, each created once, behind proxies. */
  public synchronized <S> List<S> services(Class<S> service) {
    checkOpen();
    if (!service.isInterface()) {
      throw new IllegalArgumentException(service.getName() + " is not an interface");
    }
    if (!services.containsKey(service)) {
      checkVisible(service);
      services.put(service, createServices(service));
    }
    @SuppressWarnings("unchecked") // Each list is stored under its element type.
    List<S> found = (List<S>) services.get(service);
    return found;
  }

  private void checkVisible(Class<?> service) {
    try {
      if (Class.forName(service.getName(), false, app.loader()) == service) {
        return;
      }
    } catch (ClassNotFoundException hidden) {
      // Reported below, like a copy of its own.
    }
    throw new LayerException(
        "layer \""
            + plan.name()
            + "\" does not see the host's "
            + service.getName()
            + "\n  fix  build the manager with share("
            + service.getSimpleName()
            + ".class)");
  }

  private <S> List<S> createServices(Class<S> service) {
    List<S> proxies = new ArrayList<>();
    ClassLoader previous = enter();
    try {
      for (LoadedSide side : List.of(app, platform)) {
        for (S provider : OwnProviders.create(side, service)) {
          proxies.add(
              service.cast(
                  Proxy.newProxyInstance(
                      service.getClassLoader(),
                      new Class<?>[] {service},
                      (proxy, method, arguments) -> call(proxy, provider, method, arguments))));
        }
      }
    } finally {
      Thread.currentThread().setContextClassLoader(previous);
    }
    return Collections.unmodifiableList(proxies);
  }

  private @Nullable Object call(
      Object proxy, Object provider, Method method, Object @Nullable [] arguments)
      throws Throwable {
    if (method.getDeclaringClass() == Object.class && !method.getName().equals("toString")) {
      return arguments == null
          ? (Object) System.identityHashCode(proxy)
          : (Object) (proxy == arguments[0]);
    }
    checkOpen();
    ClassLoader previous = enter();
    try {
      // A method that the provider inherits puts no frame of the layer on the stack.
      boolean ownClass = provider.getClass().getClassLoader() == app.loader();
      return ownClass && !method.isDefault() && provider.getClass().getSuperclass() == Object.class
          ? method.invoke(provider, arguments)
          : domain.call(() -> method.invoke(provider, arguments));
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    } finally {
      Thread.currentThread().setContextClassLoader(previous);
    }
  }

  private ClassLoader enter() {
    ClassLoader previous = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(app.loader());
    return previous;
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("layer \"" + plan.name() + "\" is closed");
    }
  }

  void markClosed() {
    closed = true;
  }
}
