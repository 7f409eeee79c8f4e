package dev.layersandbox.layers.loader;

import dev.layersandbox.layers.plan.PlannedModule;
import java.io.IOException;
import java.lang.module.ModuleDescriptor.Provides;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Creates the providers that one side has itself. {@code ServiceLoader} would add its parents'. */
public final class OwnProviders {
  private OwnProviders() {}

  /** Hands over each as it is made, since a later one may fail. */
  public static <S> void create(LoadedSide side, Class<S> service, Consumer<? super S> providers) {
    for (PlannedModule module : side.loader.plan.modules()) {
      for (Provides provides : module.descriptor.provides()) {
        if (provides.service().equals(service.getName())) {
          for (String provider : provides.providers()) {
            providers.accept(service.cast(instantiate(side, module, provider)));
          }
        }
      }
    }
    OwnProviders.class.getModule().addUses(service);
    ServiceLoader.load(service, new ClassPathView(side.loader)).stream()
        .filter(provider -> provider.type().getClassLoader() == side.loader)
        .forEach(provider -> providers.accept(provider.get()));
  }

  private static Object instantiate(LoadedSide side, PlannedModule module, String name) {
    try {
      Class<?> provider = side.loader.loadClass(name);
      side.controller(module)
          .addExports(
              side.module(module), provider.getPackageName(), OwnProviders.class.getModule());
      Method factory = factoryOf(provider);
      return factory != null ? factory.invoke(null) : provider.getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
      throw new ServiceConfigurationError(
          "Provider " + name + " of " + module + " cannot be created", cause);
    }
  }

  /** Returns the static {@code provider()} method, which only an explicit module may use. */
  static @Nullable Method factoryOf(Class<?> provider) {
    try {
      Method method = provider.getMethod("provider");
      boolean counts =
          Modifier.isStatic(method.getModifiers())
              && method.getDeclaringClass() == provider
              && !provider.getModule().getDescriptor().isAutomatic();
      return counts ? method : null;
    } catch (NoSuchMethodException none) {
      return null;
    }
  }

  /** Shows {@code ServiceLoader} the service files of one class path and no others. */
  private static final class ClassPathView extends ClassLoader {
    private final LayerLoader loader;

    ClassPathView(LayerLoader loader) {
      super(null);
      this.loader = loader;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      return loader.loadClass(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
      return Collections.enumeration(loader.classPathResources(name));
    }
  }
}
