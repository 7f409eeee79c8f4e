package dev.layersandbox.layers.runtime;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One provider, and the proxy through which the host calls it. Thread safe. */
final class Provider implements InvocationHandler {
  /** What {@link #tryCall} returns once the layer is retired. */
  static final Object REFUSED = new Object();

  final Object proxy;
  private final RunningLayer layer;
  private final Class<?> service;
  private final String name;

  /** A method inherited from outside the layer puts no frame of the layer on the stack. */
  private final Map<Method, Boolean> isLayersCode = new ConcurrentHashMap<>(0);

  private volatile @Nullable Object instance;

  Provider(RunningLayer layer, Class<?> service, Object instance) {
    this.layer = layer;
    this.service = service;
    this.instance = instance;
    this.name = instance.getClass().getName();

    this.proxy = proxy(service, this);
  }

  static <S> S proxy(Class<S> service, InvocationHandler handler) {
    return service.cast(
        Proxy.newProxyInstance(service.getClassLoader(), new Class<?>[] {service}, handler));
  }

  /** Answers {@code equals} and {@code hashCode}, so a proxy can always be removed from a map. */
  static @Nullable Object identity(Object proxy, Method method, Object @Nullable [] arguments) {
    if (method.getDeclaringClass() != Object.class || method.getName().equals("toString")) {
      return null;
    }
    return arguments == null
        ? (Object) System.identityHashCode(proxy)
        : (Object) (proxy == arguments[0]);
  }

  @Override
  public @Nullable Object invoke(Object self, Method method, Object @Nullable [] arguments)
      throws Throwable {
    Object identity = identity(self, method, arguments);
    Object result = identity != null ? identity : tryCall(method, arguments);
    if (result != REFUSED) {
      return result;
    }
    if (method.getDeclaringClass() == Object.class) {
      return name + " of the closed " + layer;
    }
    throw layer.closedException();
  }

  @Nullable Object tryCall(Method method, Object @Nullable [] arguments) throws Throwable {
    if (!layer.enter(true)) {
      return REFUSED;
    }
    try {
      Object target = instance;
      return target == null ? REFUSED : call(target, method, arguments);
    } finally {
      layer.gate.leave();
    }
  }

  private @Nullable Object call(Object target, Method method, Object @Nullable [] arguments)
      throws Throwable {
    ClassLoader previous = ContextLoader.swap(layer.app().loader());
    try {
      return isLayersCode(target, method)
          ? method.invoke(target, arguments)
          : layer.domain.call(() -> method.invoke(target, arguments));
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    } finally {
      ContextLoader.swap(previous);
    }
  }

  private boolean isLayersCode(Object target, Method method) {
    Boolean known = isLayersCode.get(method);
    if (known == null) {
      checkIsOfService(method);
      try {
        known =
            layer.defines(
                target
                    .getClass()
                    .getMethod(method.getName(), method.getParameterTypes())
                    .getDeclaringClass());
      } catch (NoSuchMethodException | LinkageError signatureOfAnotherMethod) {
        known = false;
      }
      isLayersCode.put(method, known);
    }
    return known;
  }

  /**
   * Whoever has a proxy can hand its handler any method, which would be called with this class's
   * access: {@code MethodHandles.lookup} would give away the whole sandbox.
   */
  private void checkIsOfService(Method method) {
    if (Modifier.isStatic(method.getModifiers())
        || !method.getDeclaringClass().isAssignableFrom(service)) {
      throw new IllegalArgumentException(method + " is not a method of " + service.getName());
    }
  }

  void forget() {
    instance = null;
  }
}
