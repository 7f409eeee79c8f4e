package dev.layersandbox.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.layersandbox.fixtures.JarBuilder;
import dev.layersandbox.layers.shared.Greeter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Cleaner;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** The manager and its services, used from listeners, the JDK's threads and interrupted ones. */
class AwkwardCallersTest extends Plugins {
  @Test
  void listenerMayUndeployTheParentOfTheLayerThatItHearsOf() throws Exception {
    on("undeployed \"child\"", () -> manager.undeploy("base"));
    greeter(manager.deploy(spec("base", "b")));
    greeter(manager.deploy(spec("child", "c", "base")));

    result(threads.submit(() -> manager.undeploy("child")));

    assertThat(steps).containsExactly("create b", "create c", "close c", "close b");
  }

  @Test
  void listenerMayCloseTheManagerDuringAReplacement() throws Exception {
    on("replaced \"child\"", () -> manager.close());
    greeter(manager.deploy(spec("base", "b")));
    greeter(manager.deploy(spec("child", "c1", "base")));

    result(threads.submit(() -> manager.replace(spec("child", "c2", "base"))));

    assertThat(steps).contains("close c1", "close c2").endsWith("close b");
  }

  @Test
  void listenerOfUnloadingMayCallAService() throws Exception {
    CompletableFuture<String> answer = new CompletableFuture<>();
    on(
        "unloaded \"old\"",
        () -> answer.complete(manager.service("en", Greeter.class).greet("you")));
    manager.deploy(spec("en", "v1"));
    manager.deploy(spec("old", "o"));

    assertThat(manager.undeploy("old").awaitUnloaded(LONG)).isTrue();
    assertThat(result(answer)).isEqualTo("v1");
  }

  @Test
  void callThatAJdkThreadCannotMakeSaysWhyAndIsNotLeftInFlight() {
    Greeter greeter = greeter(manager.deploy(spec("en", "v1")));
    FutureTask<String> call = new FutureTask<>(() -> greeter.greet("you"));
    Cleaner.create().register(new Object(), call);
    collectUntil(call::isDone);

    assertThatThrownBy(call::get).hasMessageContaining("Call the layer on another thread");
    assertThat(manager.undeploy("en").awaitClosed(Duration.ZERO)).isTrue();
  }

  @Test
  void interruptedRestartStillClosesTheOldLayerFirst() throws Exception {
    greeter(manager.deploy(spec("en", "v1")));
    LayerSpec next = spec("en", "v2");
    CompletableFuture<Thread> caller = new CompletableFuture<>();
    Pause closing = pauseAt("close v1");
    Future<Boolean> staysInterrupted =
        threads.submit(
            () -> {
              caller.complete(Thread.currentThread());
              manager.restart(next);
              return Thread.interrupted();
            });
    closing.awaitReached();
    result(caller).interrupt();

    assertThat(staysInterrupted).failsWithin(Duration.ofMillis(300));
    assertThat(steps).doesNotContain("create v2");
    closing.resume();
    assertThat(result(staysInterrupted)).isTrue();
    assertThat(steps).endsWith("close v1", "create v2");
  }

  @Test
  void handlerOfAServiceCallsOnlyTheServicesMethods() throws Exception {
    Greeter direct = greeter(manager.deploy(spec("en", "v1")));
    Method lookup = MethodHandles.class.getMethod("lookup");

    for (Greeter proxy : List.of(direct, manager.service("en", Greeter.class))) {
      assertThatThrownBy(() -> Proxy.getInvocationHandler(proxy).invoke(proxy, lookup, null))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("is not a method of");
      assertThat(proxy.toString()).isNotEmpty();
    }
  }

  @Test
  void providersMadeBeforeOneThatFailsAreClosedBeforeTheNextAttempt() {
    Path broken =
        JarBuilder.of()
            .file("META-INF/services/" + Greeter.class.getName(), "plugin.Missing")
            .writeTo(dir.resolve("broken.jar"));
    Layer layer =
        manager.deploy(
            Workspace.layer("en")
                .classpath(jar("v1.jar", "v1").toString(), broken.toString())
                .build());

    assertThatThrownBy(() -> greeter(layer)).hasMessageContaining("plugin.Missing");
    assertThatThrownBy(() -> greeter(layer)).hasMessageContaining("plugin.Missing");
    manager.undeploy("en");

    assertThat(steps).containsExactly("create v1", "close v1", "create v1", "close v1");
  }

  @Test
  void replacementThatFindsItsFileLockedPointsToRestart() throws Exception {
    try (FileChannel file =
        FileChannel.open(Files.createFile(dir.resolve("lock")), StandardOpenOption.WRITE)) {
      Runnable lock =
          () -> {
            try {
              file.lock();
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          };
      at("create v1", lock);
      at("create v2", lock);
      greeter(manager.deploy(spec("en", "v1")));

      assertThatThrownBy(() -> manager.replace(spec("en", "v2")))
          .hasMessageContaining("use restart instead of replace");
    }
  }

  private void on(String event, Runnable action) {
    use(
        builder()
            .onEvent(
                heard -> {
                  if (heard.toString().equals(event)) {
                    action.run();
                  }
                }));
  }
}
