package dev.layersandbox.layers.policy;

import dev.layersandbox.layers.LayerException;
import dev.layersandbox.layers.jvm.Jdk;
import dev.layersandbox.layers.jvm.JvmAccess;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** Calls JDK methods that a hook needs and that are not public. */
final class Internals {
  private Internals() {}

  static MethodHandle method(String className, String name, Class<?>... parameters) {
    try {
      MethodHandle handle =
          JvmAccess.unreflect(Jdk.load(className).getDeclaredMethod(name, parameters));
      return handle.asType(handle.type().generic());
    } catch (ReflectiveOperationException e) {
      throw new LayerException(
          "the policy cannot be enforced on Java "
              + Runtime.version()
              + ", which lacks "
              + className
              + "."
              + name);
    }
  }

  static @Nullable Object invoke(MethodHandle method, Object receiver) {
    try {
      return (Object) method.invokeExact(receiver);
    } catch (Throwable e) {
      throw Callers.<RuntimeException>undeclared(e);
    }
  }

  static @Nullable Object invoke(MethodHandle method, Object receiver, Object argument) {
    try {
      return (Object) method.invokeExact(receiver, argument);
    } catch (Throwable e) {
      throw Callers.<RuntimeException>undeclared(e);
    }
  }
}
