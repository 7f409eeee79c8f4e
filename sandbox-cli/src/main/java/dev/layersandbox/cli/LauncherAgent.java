package dev.layersandbox.cli;

import dev.layersandbox.agent.Agent;
import dev.layersandbox.layers.tooling.Launch;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** Runs before the JVM loads {@link Start}, which is why that class is named only as text. */
public final class LauncherAgent {
  private LauncherAgent() {}

  public static void agentmain(@Nullable String options, Instrumentation instrumentation) {
    Agent.agentmain(options, instrumentation);
    Launch.hideFrames("dev.layersandbox.cli.Start", HiddenFrame.class);
  }
}
