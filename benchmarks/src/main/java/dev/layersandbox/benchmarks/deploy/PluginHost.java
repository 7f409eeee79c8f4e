package dev.layersandbox.benchmarks.deploy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** One way to host the plugin. */
interface PluginHost {
  /** Does all that can be done before a deployment, untimed. The jars are all in one directory. */
  Release install(Path directory, List<Path> jars) throws IOException;

  /** Drops what it has learnt from earlier deployments. The peers learn nothing. */
  default void forget() {}

  interface Release {
    Deployed deploy() throws Exception;
  }

  interface Call {
    String apply(String input) throws Exception;
  }

  record Deployed(Call plugin, AutoCloseable undeploy) {}
}
