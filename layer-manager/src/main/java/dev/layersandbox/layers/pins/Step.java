package dev.layersandbox.layers.pins;

import dev.layersandbox.layers.jvm.Fields.Slot;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.lang.reflect.Member;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** An object, and the way to it from the last class or live thread that the search passed. */
final class Step {
  /** Their insides mean nothing to whoever keeps one. */
  private static final List<Class<?>> OPAQUE =
      List.of(
          Throwable.class,
          ModuleLayer.class,
          ModuleLayer.Controller.class,
          ServiceLoader.class,
          Member.class,
          MethodType.class,
          ProtectionDomain.class);

  final Object object;
  final @Nullable Step previous;

  /** Null for an array's element or an object's class. */
  final @Nullable Slot field;

  final boolean soft;

  /** The first container on the way. All that is found inside it counts as one holder. */
  private final @Nullable Step container;

  private Step(Object object, @Nullable Step previous, @Nullable Slot field, boolean soft) {
    this.object = object;
    this.previous = previous;
    this.field = field;
    this.soft = soft;
    this.container = previous == null ? null : previous.containerOfNext();
  }

  private @Nullable Step containerOfNext() {
    return container == null && isContainer(object) ? this : container;
  }

  static Step root(Object classOrThread, boolean soft) {
    return new Step(classOrThread, null, null, soft);
  }

  Step to(Object next, @Nullable Slot via, boolean softly) {
    return new Step(next, this, via, soft || softly);
  }

  Step holder() {
    return container != null ? container : this;
  }

  /** Returns the steps from the root to this one. */
  List<Step> path() {
    List<Step> path = new ArrayList<>();
    for (Step step = this; step != null; step = step.previous) {
      path.add(step);
    }
    Collections.reverse(path);
    return path;
  }

  static boolean isOpaque(Object object) {
    for (Class<?> type : OPAQUE) {
      if (type.isInstance(object)) {
        return true;
      }
    }
    return false;
  }

  static boolean isCollection(Object object) {
    return object instanceof Collection || object instanceof Map || object instanceof Object[];
  }

  private static boolean isContainer(Object object) {
    return isCollection(object) || object instanceof Reference || isOpaque(object);
  }
}
