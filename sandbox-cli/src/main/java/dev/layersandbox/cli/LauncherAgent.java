package dev.layersandbox.cli;

import dev.layersandbox.agent.Agent;
import dev.layersandbox.layers.LayerException;
import dev.layersandbox.layers.tooling.Launch;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/** Runs before the JVM loads {@link Start}, which is why that class is named only as text. */
public final class LauncherAgent {
  private static final List<String> TAR_LIBRARIES =
      List.of("commons-compress", "commons-codec", "commons-io", "commons-lang3", "xz");

  private static volatile @Nullable Instrumentation agent;

  private LauncherAgent() {}

  public static void agentmain(@Nullable String options, Instrumentation instrumentation) {
    Agent.agentmain(options, instrumentation);
    Launch.hideFrames("dev.layersandbox.cli.Start", HiddenFrame.class);
    agent = instrumentation;
  }

  /** In the manifest's Class-Path, these would add about 5 ms to every run. */
  static void addTarLibraries() {
    Instrumentation instrumentation = agent;
    if (instrumentation == null) {
      return;
    }
    for (String name : TAR_LIBRARIES) {
      Path file = Installation.lib().resolve(name + ".jar");
      try (JarFile jar = new JarFile(file.toFile())) {
        instrumentation.appendToSystemClassLoaderSearch(jar);
      } catch (IOException e) {
        throw new LayerException(file + " cannot be read\n  fix  install the sandbox again");
      }
    }
  }
}
