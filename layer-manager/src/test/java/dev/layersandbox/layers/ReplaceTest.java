package dev.layersandbox.layers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.layersandbox.layers.shared.Greeter;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class ReplaceTest extends Plugins {
  @Test
  void newServiceIsCreatedBeforeTheOldIsClosedAndTheReferenceFollows() {
    manager.deploy(spec("en", "v1"));
    Greeter following = manager.service("en", Greeter.class);

    Replacement replacement = manager.replace(spec("en", "v2"));

    assertThat(steps).containsExactly("create v1", "create v2", "close v1");
    assertThat(replacement.retirement().awaitUnloaded(LONG)).isTrue();
    assertThat(following.greet("a")).isEqualTo("v2");
    assertThat(manager.layer("en")).containsSame(replacement.layer());
  }

  @Test
  void callInFlightFinishesOnTheOldLayerWhileNewCallsReachTheNewOne() throws Exception {
    Path jar = jar("en.jar", "v1");
    Greeter direct = greeter(manager.deploy(spec("en", jar)));
    Greeter following = manager.service("en", Greeter.class);
    Pause pause = pauseAt("greet v1 late");
    Future<String> call = threads.submit(() -> following.greet("late"));
    pause.awaitReached();

    Retirement old = manager.replace(spec("en", jar("en.jar", "v2"))).retirement();

    assertThat(following.greet("a")).isEqualTo("v2");
    assertThatThrownBy(() -> direct.greet("a")).isInstanceOf(IllegalStateException.class);
    assertThat(old.awaitClosed(Duration.ofMillis(50))).isFalse();
    assertThat(old.pins()).singleElement().asString().contains("1 calls in flight");
    pause.resume();
    assertThat(result(call)).isEqualTo("v1");
    assertThat(old.awaitUnloaded(LONG)).isTrue();
  }

  @Test
  void oldLayerKeepsLoadingFromAJarThatWasOverwrittenWithRubbish() throws Exception {
    Path jar = jar("en.jar", "v1");
    Greeter greeter = greeter(manager.deploy(spec("en", jar)));
    Files.writeString(jar, "half a jar");

    assertThatThrownBy(() -> manager.replace(spec("en", jar))).isInstanceOf(LayerException.class);
    assertThat(greeter.greet("late")).isEqualTo("v1");
  }

  @Test
  void jarOfTheSameSizeAndTimeIsReadAgain() throws Exception {
    Path jar = jar("en.jar", "v1");
    java.nio.file.attribute.FileTime time = Files.getLastModifiedTime(jar);
    manager.deploy(spec("en", jar));
    // File times move in ticks.
    Thread.sleep(20);
    Files.setLastModifiedTime(jar("en.jar", "v2"), time);

    assertThat(greeter(manager.replace(spec("en", jar)).layer()).greet("a")).isEqualTo("v2");
  }

  @Test
  void providerThatFailsLeavesTheOldLayerServingAndItsExceptionHoldsNothing() {
    Layer old = manager.deploy(spec("en", "v1"));
    Greeter greeter = greeter(old);
    AtomicReference<WeakReference<ClassLoader>> broken = new AtomicReference<>();
    at(
        "create v2",
        () -> {
          broken.set(new WeakReference<>(Thread.currentThread().getContextClassLoader()));
          throw new IllegalStateException("no luck");
        });

    Throwable failure =
        org.assertj.core.api.Assertions.catchThrowable(() -> manager.replace(spec("en", "v2")));

    collectUntil(() -> broken.get().get() == null);
    assertThat(failure)
        .isInstanceOf(LayerException.class)
        .hasMessageStartingWith(
            "layer \"en\": a provider of " + Greeter.class.getName() + " cannot be created")
        .hasMessageContaining("no luck")
        .hasMessageContaining("plugin.Impl.<init>");
    assertThat(greeter.greet("a")).isEqualTo("v1");
    assertThat(manager.layer("en")).containsSame(old);
    assertThat(changes()).containsExactly("deployed \"en\"");
  }

  @Test
  void replacementWithoutAFollowedServiceIsRefused() {
    manager.deploy(spec("en", "v1"));
    Greeter following = manager.service("en", Greeter.class);
    manager.replace(spec("en", "v2"));

    assertThatThrownBy(() -> manager.replace(Workspace.layer("en").build()))
        .isInstanceOf(LayerException.class)
        .hasMessageStartingWith("layer \"en\" has no provider of " + Greeter.class.getName());
    assertThat(following.greet("a")).isEqualTo("v2");
  }

  @Test
  void layerThatIsNotDeployedCannotBeReplaced() {
    assertThatThrownBy(() -> manager.replace(spec("en", "v1")))
        .isInstanceOf(LayerException.class)
        .hasMessageStartingWith("no layer \"en\" is deployed");
  }

  @Test
  void descendantsAreRebuiltOnTheNewParentAndOthersStay() {
    manager.deploy(spec("base", "b1"));
    Layer other = manager.deploy(spec("other", "o"));
    manager.deploy(spec("mid", "m", "base", "other"));
    manager.deploy(spec("leaf", "l", "mid"));

    Replacement replacement = manager.replace(spec("base", "b2"));

    assertThat(replacement.layers()).map(Layer::name).containsExactly("base", "mid", "leaf");
    assertThat(replacement.retirement().layers()).containsExactly("base", "mid", "leaf");
    assertThat(replacement.retirement().awaitUnloaded(LONG)).isTrue();
    assertThat(manager.layer("other")).containsSame(other);
    assertThat(manager.layer("leaf").orElseThrow().classLoader().resources("plugin/id"))
        .map(Object::toString)
        .anyMatch(url -> url.contains("b2.jar"));
  }

  @Test
  void descendantThatFailsKeepsTheWholeOldTreeAndClosesTheNewOne() {
    greeter(manager.deploy(spec("base", "b1")));
    greeter(manager.deploy(spec("leaf", "l", "base")));
    List<Layer> before = manager.layers();
    failAt("create l");

    assertThatThrownBy(() -> manager.replace(spec("base", "b2")))
        .hasMessageStartingWith("layer \"leaf\": a provider");
    assertThat(manager.layers()).isEqualTo(before);
    assertThat(steps).endsWith("create b2", "create l", "close b2");
  }

  @Test
  void layerCannotBecomeTheChildOfItsOwnChild() {
    manager.deploy(spec("base", "b1"));
    manager.deploy(spec("leaf", "l", "base"));

    assertThatThrownBy(() -> manager.replace(spec("base", "b2", "leaf")))
        .hasMessageContaining("its parents form a cycle");
  }

  @Test
  void slowReplacementHoldsUpNeitherCallsNorOtherLayers() throws Exception {
    manager.deploy(spec("en", "v1"));
    Greeter following = manager.service("en", Greeter.class);
    Pause pause = pauseAt("create v2");
    Future<Replacement> slow = threads.submit(() -> manager.replace(spec("en", "v2")));
    pause.awaitReached();

    assertThat(following.greet("a")).isEqualTo("v1");
    manager.deploy(spec("fr", "f"));
    manager.undeploy("fr");
    Future<Layer> child = threads.submit(() -> manager.deploy(spec("kid", "k", "en")));
    pause.resume();

    assertThat(result(child).classLoader().getParent().getParent())
        .isSameAs(result(slow).layer().classLoader());
  }

  @Test
  void providerThatChangesItsOwnLayerWhileItIsCreatedFailsAtOnce() {
    greeter(manager.deploy(spec("en", "v1")));
    at("create v2", () -> manager.undeploy("en"));

    assertThatThrownBy(() -> manager.replace(spec("en", "v2")))
        .hasMessageContaining("This thread is itself in the middle of changing \"en\"");
  }

  @Test
  void restartClosesTheOldLayerFirstAndCallsWaitForTheNewOne() throws Exception {
    manager.deploy(spec("en", "v1"));
    Greeter following = manager.service("en", Greeter.class);
    Pause pause = pauseAt("close v1");
    Future<Replacement> restart = threads.submit(() -> manager.restart(spec("en", "v2")));
    pause.awaitReached();
    Future<String> call = threads.submit(() -> following.greet("a"));

    assertThatThrownBy(() -> call.get(50, MILLISECONDS))
        .isInstanceOf(java.util.concurrent.TimeoutException.class);
    pause.resume();
    assertThat(result(call)).isEqualTo("v2");
    assertThat(result(restart).retirement().awaitUnloaded(LONG)).isTrue();
    assertThat(steps).containsExactly("create v1", "close v1", "create v2", "greet v2 a");
  }

  @Test
  void restartThatCannotBePlannedStopsNothing() {
    Greeter greeter = greeter(manager.deploy(spec("en", "v1")));

    assertThatThrownBy(() -> manager.restart(spec("en", dir.resolve("missing.jar"))))
        .hasMessageContaining("does not exist");
    assertThat(greeter.greet("a")).isEqualTo("v1");
  }

  @Test
  void restartThatFailsBringsBackTheOldVersionEvenIfItsJarWasOverwritten() {
    manager.deploy(spec("base", "b"));
    manager.deploy(spec("en", jar("en.jar", "v1"), "base"));
    Greeter following = manager.service("en", Greeter.class);
    failAt("create v2");

    assertThatThrownBy(() -> manager.restart(spec("en", jar("en.jar", "v2"))))
        .isInstanceOf(LayerException.class)
        .hasMessageContaining("no luck")
        .hasMessageEndingWith("The old version was started again.");
    assertThat(steps).containsExactly("create v1", "close v1", "create v2", "create v1");
    assertThat(following.greet("late")).isEqualTo("v1");
  }

  @Test
  void restartThatCannotFallBackUndeploysAndSaysSo() {
    greeter(manager.deploy(spec("en", "v1")));
    failAt("create v1");
    failAt("create v2");

    assertThatThrownBy(() -> manager.restart(spec("en", "v2")))
        .hasMessageContaining("The old version did not start again, and is undeployed");
    assertThat(names()).isEmpty();
    assertThat(changes()).containsExactly("deployed \"en\"", "undeployed \"en\"");
  }
}
