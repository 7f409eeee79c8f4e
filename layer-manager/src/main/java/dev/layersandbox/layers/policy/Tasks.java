package dev.layersandbox.layers.policy;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;

/** Lets code carry rights to another thread, or shed its callers. Neither adds a right. */
public final class Tasks {
  private Tasks() {}

  /** Returns a task that runs with the rights in force now, whoever calls it. */
  public static <T> Callable<T> carrying(Callable<T> task) {
    if (!Enforcement.isActive()) {
      return task;
    }
    Context context = Callers.context();
    return () -> Boundary.runAs(context, task);
  }

  public static Runnable carrying(Runnable task) {
    Callable<Object> carried = carrying(Executors.callable(task));
    return () -> {
      try {
        carried.call();
      } catch (Exception e) {
        throw Callers.<RuntimeException>undeclared(e);
      }
    };
  }

  /** Runs a task with the rights of the calling class alone. */
  public static <T> T withOwnRights(Callable<T> task) throws Exception {
    Class<?> caller = Enforcement.isActive() ? Callers.direct() : null;
    // Through reflection, any code that calls methods for others could be made to shed its callers.
    if (caller == null || Frames.isJdk(caller)) {
      return task.call();
    }
    return Boundary.runAs(Frames.contextOf(caller), task);
  }

  /**
   * An interface made from a method handle has no frame of its maker, so it carries the maker's
   * rights.
   */
  static MethodHandle bind(MethodHandle target) {
    Context maker = Callers.context();
    if (!maker.isLimited()) {
      return target;
    }
    try {
      MethodType type =
          MethodType.methodType(Object.class, Context.class, MethodHandle.class, Object[].class);
      MethodHandle invoker = MethodHandles.lookup().findStatic(Tasks.class, "invokeFor", type);
      return MethodHandles.insertArguments(invoker, 0, maker, target.asFixedArity())
          .asCollector(Object[].class, target.type().parameterCount())
          .asType(target.type())
          .withVarargs(target.isVarargsCollector());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Tasks.invokeFor is missing", e);
    }
  }

  @SuppressWarnings("unused") // Called through a method handle.
  private static Object invokeFor(Context maker, MethodHandle target, Object[] arguments)
      throws Exception {
    return Callers.within(
        maker,
        () -> {
          try {
            return target.invokeWithArguments(arguments);
          } catch (Throwable e) {
            throw Callers.<RuntimeException>undeclared(e);
          }
        });
  }
}
