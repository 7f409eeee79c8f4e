package dev.layersandbox.cli;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/**
 * The only frame below the application's main method, and a hidden one, so that stack traces end as
 * under {@code java}. It runs in the bootstrap loader, and so can link to nothing but the JDK.
 */
public final class Start {
  private Start() {}

  @HiddenFrame
  public static void main(String[] args) throws Throwable {
    Class<?> launcher = ClassLoader.getSystemClassLoader().loadClass("dev.layersandbox.cli.Main");
    MethodHandle start =
        MethodHandles.publicLookup()
            .findStatic(launcher, "start", methodType(MethodHandle.class, String[].class));
    try {
      ((MethodHandle) start.invokeExact(args)).invokeExact();
    } catch (Throwable uncaught) {
      try {
        MethodHandles.publicLookup()
            .findStatic(launcher, "mainThrew", methodType(void.class, Throwable.class))
            .invokeExact(uncaught);
      } catch (Throwable unexplained) {
        // Memory may have run out, and the application's exception matters more.
      }
      throw uncaught;
    }
  }
}
