package dev.layersandbox.layers.runtime;

import dev.layersandbox.layers.LayerEvent;
import dev.layersandbox.layers.jvm.Jdk;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Records events in the flight recorder, once someone has started it. All is reflective, because
 * {@code jdk.jfr} is not part of the Java 9 API.
 */
final class FlightEvents {
  private static final @Nullable Method IS_INITIALIZED = findRecorder();
  private static final Map<LayerEvent.Kind, Object> FACTORIES = new ConcurrentHashMap<>();

  private FlightEvents() {}

  private static @Nullable Method findRecorder() {
    try {
      return type("FlightRecorder").getMethod("isInitialized");
    } catch (ReflectiveOperationException noRecorderInThisJvm) {
      return null;
    }
  }

  static void commit(LayerEvent event) {
    try {
      if (IS_INITIALIZED == null || !(Boolean) IS_INITIALIZED.invoke(null)) {
        return;
      }
      Object recorded = type("EventFactory").getMethod("newEvent").invoke(factory(event.kind()));
      List<Object> values =
          event
              .denial()
              .map(
                  denial ->
                      List.<Object>of(
                          event.layer(), denial.key(), denial.resource(), denial.frame()))
              .orElse(List.of(event.layer(), event.duration().toNanos()));
      for (int i = 0; i < values.size(); i++) {
        type("Event").getMethod("set", int.class, Object.class).invoke(recorded, i, values.get(i));
      }
      type("Event").getMethod("commit").invoke(recorded);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("The flight recorder refused an event", e);
    }
  }

  private static synchronized Object factory(LayerEvent.Kind kind)
      throws ReflectiveOperationException {
    Object factory = FACTORIES.get(kind);
    if (factory != null) {
      return factory;
    }
    String name = kind.name().charAt(0) + kind.name().substring(1).toLowerCase(Locale.ROOT);
    List<Object> fields = new ArrayList<>(List.of(field(String.class, "layer")));
    if (kind == LayerEvent.Kind.DENIAL) {
      fields.addAll(
          List.of(
              field(String.class, "key"),
              field(String.class, "resource"),
              field(String.class, "frame")));
    } else {
      fields.add(field(long.class, "took", annotation("Timespan", "NANOSECONDS")));
    }
    List<Object> annotations =
        List.of(
            annotation("Name", "dev.layersandbox." + name),
            annotation("Label", "Layer " + name),
            annotation("Category", new String[] {"Layer Sandbox"}),
            annotation("StackTrace", false));
    factory =
        type("EventFactory")
            .getMethod("create", List.class, List.class)
            .invoke(null, annotations, fields);
    FACTORIES.put(kind, factory);
    return factory;
  }

  private static Object field(Class<?> valueType, String name, Object... annotations)
      throws ReflectiveOperationException {
    return type("ValueDescriptor")
        .getConstructor(Class.class, String.class, List.class)
        .newInstance(valueType, name, List.of(annotations));
  }

  private static Object annotation(String name, Object value) throws ReflectiveOperationException {
    return type("AnnotationElement")
        .getConstructor(Class.class, Object.class)
        .newInstance(type(name), value);
  }

  private static Class<?> type(String name) throws ClassNotFoundException {
    return Jdk.load("jdk.jfr." + name);
  }
}
