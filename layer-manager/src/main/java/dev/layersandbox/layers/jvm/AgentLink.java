package dev.layersandbox.layers.jvm;

import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the agent's {@link Instrumentation}, and through it a lookup that may access anything.
 */
final class AgentLink {
  // Read before a run replaces the system class loader.
  private static final @Nullable Class<?> AGENT = findAgent();
  private static @Nullable Lookup trusted;

  private AgentLink() {}

  private static @Nullable Class<?> findAgent() {
    if (!ModuleLayer.boot().findModule("java.instrument").isPresent()) {
      return null;
    }
    try {
      return Class.forName(
          "dev.layersandbox.agent.Agent", false, ClassLoader.getSystemClassLoader());
    } catch (ClassNotFoundException notStarted) {
      return null;
    }
  }

  /** Never cached: the policy judges this reflection, which keeps guests from all that uses it. */
  static @Nullable Instrumentation find() {
    if (AGENT == null) {
      return null;
    }
    try {
      Field field = AGENT.getDeclaredField("instrumentation");
      field.setAccessible(true);
      return (Instrumentation) field.get(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "sandbox-agent.jar is from another version of the sandbox", e);
    }
  }

  static Instrumentation instrumentation() {
    return Objects.requireNonNull(find(), "the agent is not running");
  }

  /**
   * The JDK is opened only to a throwaway loader. Opening it to this class would open it to the
   * host's whole class path.
   */
  static synchronized Lookup trustedLookup() {
    Instrumentation instrumentation = instrumentation();
    if (trusted == null) {
      // From the agent's small jar, so that a cached launch need not open this large one.
      try (InputStream in =
          Objects.requireNonNull(AGENT)
              .getModule()
              .getResourceAsStream("dev/layersandbox/agent/TrustedLookupReader.class")) {
        Class<?> reader = new ThrowawayLoader().define(in.readAllBytes());
        instrumentation.redefineModule(
            Object.class.getModule(),
            Set.of(),
            Map.of(),
            Map.of("java.lang.invoke", Set.of(reader.getModule())),
            Set.of(),
            Map.of());
        trusted = (Lookup) ((Callable<?>) reader.getConstructor().newInstance()).call();
      } catch (Exception e) {
        throw new IllegalStateException("The agent cannot reach into this JDK", e);
      }
    }
    return trusted;
  }

  static synchronized Lookup lookupForHarmlessUse() {
    return trusted != null ? trusted : trustedLookup();
  }

  private static final class ThrowawayLoader extends ClassLoader {
    ThrowawayLoader() {
      super(null);
    }

    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }
}
