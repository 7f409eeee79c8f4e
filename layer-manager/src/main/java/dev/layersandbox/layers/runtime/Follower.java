package dev.layersandbox.layers.runtime;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Calls the first provider of whichever layer has a name. Thread safe. */
final class Follower implements InvocationHandler {
  private final Registry registry;
  private final String name;
  private final Class<?> service;
  private volatile Provider current;

  Follower(Registry registry, String name, Class<?> service) {
    this.registry = registry;
    this.name = name;
    this.service = service;
    this.current = find();
  }

  private Provider find() {
    while (true) {
      Provider provider = registry.awaitServing(name).services.follow(service);
      if (provider != null) {
        return provider;
      }
    }
  }

  @Override
  public @Nullable Object invoke(Object self, Method method, Object @Nullable [] arguments)
      throws Throwable {
    if (method.getDeclaringClass() == Object.class) {
      Object identity = Provider.identity(self, method, arguments);
      return identity != null ? identity : service.getName() + " of layer \"" + name + "\"";
    }
    for (Provider provider = current; ; provider = find(), current = provider) {
      Object result = provider.tryCall(method, arguments);
      if (result != Provider.REFUSED) {
        return result;
      }
    }
  }
}
