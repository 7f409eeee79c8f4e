package dev.layersandbox.benchmarks.deploy;

import dev.layersandbox.benchmarks.deploy.PluginHost.Deployed;
import java.nio.file.Path;

/** Prints the nanoseconds that a new JVM takes to build a manager, to deploy, and to call. */
public final class FirstDeploy {
  private FirstDeploy() {}

  /** Takes a directory whose store has the plugin. */
  public static void main(String[] args) throws Exception {
    Path work = Path.of(args[0]);
    long start = System.nanoTime();
    SandboxHost host = new SandboxHost(work);
    long built = System.nanoTime();
    Deployed layer = host.deploy("plugin", JacksonPlugin.MODULE);
    long deployed = System.nanoTime();
    JacksonPlugin.check(JacksonPlugin.INVOICE, layer.plugin().apply(JacksonPlugin.ORDER));
    long answered = System.nanoTime();
    System.out.println((built - start) + " " + (deployed - built) + " " + (answered - deployed));
  }
}
