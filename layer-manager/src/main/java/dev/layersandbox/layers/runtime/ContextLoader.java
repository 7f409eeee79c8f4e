package dev.layersandbox.layers.runtime;

import dev.layersandbox.layers.Rights;
import dev.layersandbox.layers.jvm.JvmAccess;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Changes the current thread's context class loader. Some of the JDK's threads refuse that, though
 * they run the host's code: those of a {@code Cleaner} and of asynchronous channels.
 */
final class ContextLoader {
  private ContextLoader() {}

  /** Returns the loader that the thread had. */
  static @Nullable ClassLoader swap(@Nullable ClassLoader loader) {
    Thread thread = Thread.currentThread();
    ClassLoader previous = thread.getContextClassLoader();
    try {
      thread.setContextClassLoader(loader);
    } catch (SecurityException refused) {
      if (thread.getClass().getClassLoader() != null) {
        throw refused;
      }
      field(thread).set(thread, loader);
    }
    return previous;
  }

  private static VarHandle field(Thread thread) {
    if (!JvmAccess.hasAgent()) {
      throw new IllegalStateException(
          "The JDK's thread \""
              + thread.getName()
              + "\" cannot take a layer's context class loader. Call the layer on another thread,"
              + " or start the JVM with -javaagent:lib/sandbox-agent.jar");
    }
    try {
      return Rights.own(
          () ->
              JvmAccess.trustedLookup()
                  .findVarHandle(Thread.class, "contextClassLoader", ClassLoader.class));
    } catch (Exception e) {
      throw new IllegalStateException("The sandbox does not know the internals of this JDK", e);
    }
  }
}
