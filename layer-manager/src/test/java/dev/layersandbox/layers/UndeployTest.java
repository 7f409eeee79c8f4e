package dev.layersandbox.layers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.layersandbox.layers.shared.Greeter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class UndeployTest extends Plugins {
  @SuppressWarnings("UnusedVariable") // It only holds.
  private ClassLoader kept;

  @Test
  void layerIsClosedOnReturnAndUnloadsWhileTheHostKeepsItsHandles() {
    Layer layer = manager.deploy(spec("en", "v1"));
    Greeter direct = greeter(layer);
    Greeter following = manager.service("en", Greeter.class);
    assertThat(following.greet("a")).isEqualTo("v1");

    Retirement gone = manager.undeploy("en");

    assertThat(steps).containsExactly("create v1", "greet v1 a", "close v1");
    assertThat(gone.awaitUnloaded(LONG)).isTrue();
    assertThat(gone.pins()).isEmpty();
    assertThat(manager.layer("en")).isEmpty();
    assertThatThrownBy(() -> direct.greet("b")).hasMessage("layer \"en\" is closed");
    assertThatThrownBy(layer::classLoader).hasMessage("layer \"en\" is closed");
    assertThatThrownBy(() -> following.greet("b")).hasMessage("No layer \"en\" is deployed");
    assertThat(direct).hasToString("plugin.Impl of the closed layer \"en\"");
  }

  @Test
  void loaderThatTheHostKeepsIsNotUnloaded() {
    kept = manager.deploy(spec("en", "v1")).classLoader();
    Retirement gone = manager.undeploy("en");

    assertThat(gone.awaitUnloaded(Duration.ofMillis(200))).isFalse();
    assertThat(gone.pins()).isNotEmpty();
    kept = null;
    assertThat(gone.awaitUnloaded(LONG)).isTrue();
  }

  @Test
  void referenceWorksAgainOnceTheNameIsDeployedAgain() {
    manager.deploy(spec("en", "v1"));
    Greeter following = manager.service("en", Greeter.class);
    manager.undeploy("en");
    manager.deploy(spec("en", "v2"));

    assertThat(following.greet("a")).isEqualTo("v2");
  }

  @Test
  void layerWithChildrenIsRefusedNamingThem() {
    manager.deploy(spec("base", "b"));
    manager.deploy(spec("en", "e", "base"));
    manager.deploy(spec("fr", "f", "base"));

    assertThatThrownBy(() -> manager.undeploy("base"))
        .isInstanceOf(LayerException.class)
        .hasMessage(
            """
        layer "base" cannot be undeployed while it has children
          children  "en", "fr"
          fix       undeploy them first""");
    assertThat(names()).containsExactly("base", "en", "fr");
  }

  @Test
  void unknownNameGetsASuggestion() {
    manager.deploy(spec("english", "e"));

    assertThatThrownBy(() -> manager.undeploy("englsh"))
        .isInstanceOf(LayerException.class)
        .hasMessage("no layer \"englsh\" is deployed\n  did you mean  english?");
  }

  @Test
  void parentClosesOnlyAfterTheCallsOfAChildThatWasUndeployedBefore() throws Exception {
    greeter(manager.deploy(spec("base", "b")));
    Greeter child = greeter(manager.deploy(spec("en", "e", "base")));
    Pause pause = pauseAt("greet e late");
    Future<String> call = threads.submit(() -> child.greet("late"));
    pause.awaitReached();

    manager.undeploy("en");
    Retirement parent = manager.undeploy("base");

    assertThat(parent.awaitClosed(Duration.ofMillis(100))).isFalse();
    pause.resume();
    assertThat(result(call)).isEqualTo("e");
    assertThat(parent.awaitClosed(LONG)).isTrue();
    assertThat(steps).endsWith("close e", "close b");
  }

  @Test
  void callThatOutlastsTheTimeoutDoesNotKeepTheLayerOpen() {
    use(builder().timeout(Duration.ofMillis(50)));
    Greeter greeter = greeter(manager.deploy(spec("en", "v1")));
    Pause pause = pauseAt("greet v1 a");
    Future<String> call = threads.submit(() -> greeter.greet("a"));
    pause.awaitReached();

    assertThat(warnings(() -> assertThat(manager.undeploy("en").awaitClosed(LONG)).isTrue()))
        .containsExactly("layer \"en\" is closed with 1 calls still in flight after 50 ms");
    assertThat(steps).endsWith("close v1");
    assertThat(call).isNotDone();
  }

  @Test
  void layerCanUndeployItselfAndStillCallItselfBeforeItReturns() {
    Greeter greeter = greeter(manager.deploy(spec("en", "v1")));
    List<Retirement> gone = new ArrayList<>();
    at(
        "greet v1 outer",
        () -> {
          gone.add(manager.undeploy("en"));
          greeter.greet("inner");
        });

    assertThat(greeter.greet("outer")).isEqualTo("v1");
    assertThat(gone.get(0).awaitUnloaded(LONG)).isTrue();
    assertThat(steps).containsExactly("create v1", "greet v1 outer", "greet v1 inner", "close v1");
  }

  @Test
  void serviceThatFailsToCloseIsLoggedAndTheLayerUnloads() {
    greeter(manager.deploy(spec("en", "v1")));
    failAt("close v1");

    assertThat(warnings(() -> assertThat(manager.undeploy("en").awaitUnloaded(LONG)).isTrue()))
        .singleElement()
        .asString()
        .startsWith(
            "layer \"en\": plugin.Impl failed to close\n  cause  java.lang.IllegalStateException: no luck\n  at     en/app//plugin.Impl.close(");
  }

  @Test
  void serviceMayCloseTheManagerWhileItIsClosed() throws Exception {
    greeter(manager.deploy(spec("en", "v1")));
    at("close v1", manager::close);

    assertThat(result(threads.submit(() -> manager.undeploy("en"))).awaitClosed(Duration.ZERO))
        .isTrue();
  }

  @Test
  void closingTheManagerClosesChildrenFirstAndWaitsForCalls() throws Exception {
    greeter(manager.deploy(spec("base", "b")));
    Greeter child = greeter(manager.deploy(spec("en", "e", "base")));
    Pause pause = pauseAt("greet e a");
    Future<String> call = threads.submit(() -> child.greet("a"));
    pause.awaitReached();

    Future<?> closing = threads.submit(manager::close);

    assertThatThrownBy(() -> closing.get(100, MILLISECONDS))
        .isInstanceOf(java.util.concurrent.TimeoutException.class);
    pause.resume();
    result(closing);
    assertThat(result(call)).isEqualTo("e");
    assertThat(steps).endsWith("close e", "close b");
  }

  @Test
  void interruptedThreadCanDeployAndUndeployAndStaysInterrupted() {
    LayerSpec spec = spec("en", "v1");
    Thread.currentThread().interrupt();
    greeter(manager.deploy(spec));
    Retirement gone = manager.undeploy("en");

    assertThat(Thread.interrupted()).isTrue();
    assertThat(gone.awaitClosed(LONG)).isTrue();
    assertThat(steps).endsWith("close v1");
  }
}
