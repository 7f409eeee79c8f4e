package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** Calls to a layer on the threads that refuse a new context class loader. */
class JdkThreadsIT {
  private static final String HOST =
      """
      deploy(layer("p", "plugin.jar").policy(Policy.none()));
      FutureTask<Object> task = new FutureTask<>(() -> {
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        return call("p", "") + ", restored " + (Thread.currentThread().getContextClassLoader() == before);
      });
      java.lang.ref.Cleaner.create().register(new Object(), task);
      while (!task.isDone()) { System.gc(); Thread.sleep(20); }
      show("context", task.get());
      show("unloaded", manager.undeploy("p").awaitUnloaded(Duration.ofSeconds(20)));
      """;

  @TempDir Path directory;

  @EachJdk
  void aServiceHasItsContextLoaderOnACleanersThread(Jdk jdk) {
    PluginHost.plugin(
            "plugin", "return Thread.currentThread().getContextClassLoader().getName();", "")
        .writeTo(directory.resolve("plugin.jar"));
    PluginHost.host(HOST, "").writeTo(directory.resolve("host.jar"));

    assertThat(PluginHost.run(jdk, directory, PluginHost.agent(jdk), "host.jar"))
        .isEqualTo("context: p/app, restored true\nunloaded: true\n");
  }
}
