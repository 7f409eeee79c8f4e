package dev.layersandbox.layers.retire;

import dev.layersandbox.layers.jvm.Initialisation;
import dev.layersandbox.layers.jvm.Jdk;
import dev.layersandbox.layers.jvm.JvmAccess;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.VarHandle;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reaches members of the JDK by name, so that nothing here links to a module that may be absent.
 * Needs the agent.
 */
@SuppressWarnings({
  "unchecked",
  "TypeParameterUnusedInFormals"
}) // The JDK's source gives the types.
final class Internals {
  private static final Lookup LOOKUP = JvmAccess.trustedLookup();
  private static final VarHandle OVERRIDE =
      handle(AccessibleObject.class, "override", boolean.class);
  private static final Map<Class<?>, Map<String, AccessibleObject>> MEMBERS =
      new ConcurrentHashMap<>();
  private static final Map<String, Optional<Class<?>>> CLASSES = new ConcurrentHashMap<>();
  private static final Object UNSAFE = get(type("jdk.internal.misc.Unsafe"), "theUnsafe");

  private Internals() {}

  /** Returns a class without initialising it. */
  static Class<?> type(String name) {
    return find(name).orElseThrow(() -> new IllegalStateException("This JDK lacks " + name));
  }

  static Optional<Class<?>> find(String name) {
    Optional<Class<?>> type = CLASSES.get(name);
    if (type == null) {
      try {
        type = Optional.of(Jdk.load(name));
      } catch (ClassNotFoundException absent) {
        type = Optional.empty();
      }
      CLASSES.put(name, type);
    }
    return type;
  }

  /** Returns a class if the JVM has initialised it. If not, its static state holds nothing. */
  static Optional<Class<?>> inUse(String name) {
    return find(name).filter(Initialisation::isDone);
  }

  static void initialiseIfPresent(String name) {
    find(name).ifPresent(type -> run(UNSAFE, "ensureClassInitialized", type));
  }

  /** Whether the object is of exactly this class of the bootstrap loader. */
  static boolean isA(@Nullable Object object, String className) {
    return object != null
        && object.getClass().getClassLoader() == null
        && object.getClass().getName().equals(className);
  }

  /** The target is an object, or a class for its static members. */
  static <T> T get(Object target, String field) {
    return (T) Objects.requireNonNull(optional(target, field), field);
  }

  static @Nullable Object optional(Object target, String field) {
    return optional(target, target, field);
  }

  /** For a field that one of the JDK's own subclasses hides. */
  static @Nullable Object optional(Object target, Object declarer, String field) {
    try {
      return ((Field) member(declarer, field, -1)).get(target);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  static void set(Object target, String field, @Nullable Object value) {
    try {
      ((Field) member(target, field, -1)).set(target, value);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  static <T> T call(Object target, String method, @Nullable Object... arguments) {
    return (T) Objects.requireNonNull(run(target, method, arguments), method);
  }

  /** Calls the one method of this name that takes so many arguments. */
  static @Nullable Object run(Object target, String method, @Nullable Object... arguments) {
    try {
      return ((Method) member(target, method, arguments.length)).invoke(target, arguments);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    } catch (InvocationTargetException e) {
      throw new IllegalStateException(e.getCause());
    }
  }

  /** For a field that reflection hides, or that is read often. */
  static VarHandle handle(Class<?> owner, String field, Class<?> type) {
    try {
      return LOOKUP.findVarHandle(owner, field, type);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  static <M extends AccessibleObject> M opened(M member) {
    OVERRIDE.set(member, true);
    return member;
  }

  /** A subclass from outside the JDK can neither hide a member nor get into the cache. */
  private static AccessibleObject member(Object target, String name, int arity) {
    Class<?> type = target instanceof Class ? (Class<?>) target : target.getClass();
    while (!Jdk.isCoreLoader(type.getClassLoader())) {
      type = type.getSuperclass();
    }
    Map<String, AccessibleObject> known = MEMBERS.get(type);
    if (known == null) {
      known = new ConcurrentHashMap<>();
      MEMBERS.put(type, known);
    }
    String key = arity < 0 ? name : name + "/" + arity;
    AccessibleObject member = known.get(key);
    if (member == null) {
      member = opened(declared(type, name, arity));
      known.put(key, member);
    }
    return member;
  }

  private static AccessibleObject declared(Class<?> start, String name, int arity) {
    for (Class<?> type = start; type != null; type = type.getSuperclass()) {
      for (Member member : arity < 0 ? type.getDeclaredFields() : type.getDeclaredMethods()) {
        if (member.getName().equals(name)
            && (arity < 0 || ((Method) member).getParameterCount() == arity)) {
          return (AccessibleObject) member;
        }
      }
    }
    throw new IllegalStateException("This JDK lacks " + start.getName() + "." + name);
  }
}
