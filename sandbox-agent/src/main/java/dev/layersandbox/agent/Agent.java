package dev.layersandbox.agent;

import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the JVM's {@link Instrumentation} until the layer manager asks for it. It has a jar of its
 * own so that the manager may be in any loader or module.
 */
public final class Agent {
  // No accessor, which guests could call too: the manager reads it by deep reflection.
  private static volatile @Nullable Instrumentation instrumentation;

  private Agent() {}

  /** Called by the JVM for {@code -javaagent}. */
  public static void premain(@Nullable String options, Instrumentation given) {
    if (instrumentation == null) {
      instrumentation = given;
    }
  }

  /** Called by the JVM for the launcher's {@code Launcher-Agent-Class}. */
  public static void agentmain(@Nullable String options, Instrumentation given) {
    premain(options, given);
  }
}
