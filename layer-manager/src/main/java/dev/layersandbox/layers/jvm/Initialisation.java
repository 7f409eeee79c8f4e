package dev.layersandbox.layers.jvm;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;

/** Tells whether the JVM has initialised a class, which no public API does. Needs the agent. */
public final class Initialisation {
  private static final MethodHandle IS_PENDING = find();

  private Initialisation() {}

  private static MethodHandle find() {
    try {
      Lookup lookup = AgentLink.lookupForHarmlessUse();
      Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
      return lookup
          .findVirtual(unsafe, "shouldBeInitialized", methodType(boolean.class, Class.class))
          .bindTo(lookup.findStatic(unsafe, "getUnsafe", methodType(unsafe)).invoke());
    } catch (Throwable e) {
      throw new IllegalStateException("The sandbox does not know the internals of this JDK", e);
    }
  }

  public static boolean isDone(Class<?> type) {
    try {
      return !(boolean) IS_PENDING.invokeExact(type);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
