package dev.layersandbox.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.layersandbox.layers.shared.Greeter;
import dev.layersandbox.layers.shared.Stage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Threads change one tree of layers at random, while others call it and load its classes. */
class ConcurrentChangesTest extends Plugins {
  private static final int CHANGERS = 4;
  private static final int READERS = 3;
  private static final int CHANGES_EACH = 120;
  private static final Map<String, List<String>> PARENTS =
      Map.of(
          "root",
          List.of(),
          "steady",
          List.of("root"),
          "left",
          List.of("root"),
          "right",
          List.of("root"),
          "leaf",
          List.of("left", "right"),
          "apart",
          List.of());
  private static final List<String> NAMES = PARENTS.keySet().stream().sorted().toList();

  /** Refusals that a random change deserves. */
  private static final String EXPECTED =
      "(?s).*(already deployed|is deployed|no parent layer|has children|no luck).*";

  private final List<Retirement> retirements = new CopyOnWriteArrayList<>();
  private final AtomicInteger wholeTreesSeen = new AtomicInteger();
  private final List<Path> jars = new ArrayList<>();
  private volatile boolean changing = true;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void nothingDeadlocksAndNoHalfChangeIsSeen(int seed) throws Exception {
    AtomicInteger open = new AtomicInteger();
    Stage.director =
        step -> {
          if (step.equals("create broken")) {
            throw new IllegalStateException("no luck");
          }
          open.addAndGet(step.startsWith("create") ? 1 : step.startsWith("close") ? -1 : 0);
        };
    List.of("good", "better", "best", "broken").forEach(id -> jars.add(jar(id + ".jar", id)));
    manager.deploy(spec("root", jars.get(0)));
    manager.deploy(spec("steady", jars.get(0), "root"));
    Greeter steady = manager.service("steady", Greeter.class);

    List<Future<?>> changers = new ArrayList<>();
    List<Future<?>> readers = new ArrayList<>();
    for (int i = 0; i < CHANGERS; i++) {
      Random random = new Random(seed * 100L + i);
      changers.add(threads.submit(() -> change(random)));
    }
    for (int i = 0; i < READERS; i++) {
      readers.add(threads.submit(() -> read(steady)));
    }
    try {
      for (Future<?> changer : changers) {
        changer.get(2, TimeUnit.MINUTES);
      }
    } finally {
      changing = false;
    }
    for (Future<?> reader : readers) {
      result(reader);
    }

    assertThat(retirements).hasSizeGreaterThan(CHANGES_EACH / 2);
    assertThat(wholeTreesSeen).hasPositiveValue();
    assertThat(count(LayerEvent.Kind.DEPLOY) - count(LayerEvent.Kind.UNDEPLOY))
        .isEqualTo(names().size());
    manager.close();
    assertThat(open).as("providers that were not closed exactly once").hasValue(0);
    assertThat(retirements).allMatch(retirement -> retirement.awaitUnloaded(LONG));
  }

  private void change(Random random) {
    for (int i = 0; i < CHANGES_EACH; i++) {
      String name = NAMES.get(random.nextInt(NAMES.size()));
      LayerSpec spec =
          spec(
              name,
              jars.get(random.nextInt(jars.size())),
              PARENTS.get(name).toArray(String[]::new));
      try {
        switch (random.nextInt(7)) {
          case 0, 1, 2 -> manager.deploy(spec).services(Greeter.class);
          case 3, 4 -> retirements.add(manager.replace(spec).retirement());
          case 5 -> retirements.add(manager.restart(spec).retirement());
          default -> retirements.add(manager.undeploy(name.equals("steady") ? "leaf" : name));
        }
      } catch (LayerException refused) {
        assertThat(refused).hasMessageMatching(EXPECTED);
      } catch (IllegalStateException retiredMeanwhile) {
        assertThat(retiredMeanwhile).hasMessage("layer \"" + name + "\" is closed");
      }
    }
  }

  private void read(Greeter steady) {
    while (changing) {
      assertThat(steady.greet("late")).isIn("good", "better", "best");
      try {
        checkOneMoment(manager.layers());
      } catch (IllegalStateException retiredMeanwhile) {
        assertThat(retiredMeanwhile).hasMessageEndingWith(" is closed");
      }
      java.util.concurrent.locks.LockSupport.parkNanos(10_000);
    }
  }

  /** Each layer must stand on the very parents that are listed with it. */
  private void checkOneMoment(List<Layer> layers) {
    Map<String, ClassLoader> loaders = new HashMap<>();
    for (Layer layer : layers) {
      List<String> parents = PARENTS.get(layer.name());
      ClassLoader loader = layer.classLoader();
      assertThat(loaders.keySet()).containsAll(parents);
      if (!parents.isEmpty()) {
        assertThat(loader.getParent().getParent())
            .isSameAs(loaders.get(parents.get(parents.size() - 1)));
      }
      loaders.put(layer.name(), loader);
      try {
        loader.loadClass("plugin.Impl$1");
      } catch (ClassNotFoundException e) {
        // Only a retired layer may lack a class.
        assertThatThrownBy(layer::classLoader).isInstanceOf(IllegalStateException.class);
      }
    }
    assertThat(loaders).containsKeys("root", "steady");
    wholeTreesSeen.addAndGet(loaders.containsKey("leaf") ? 1 : 0);
  }

  private long count(LayerEvent.Kind kind) {
    return events.stream().filter(event -> event.kind() == kind).count();
  }
}
