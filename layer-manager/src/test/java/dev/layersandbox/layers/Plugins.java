package dev.layersandbox.layers;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import dev.layersandbox.layers.jvm.Classes;
import dev.layersandbox.layers.shared.Greeter;
import dev.layersandbox.layers.shared.Stage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A manager that shares {@link Greeter}, and plugins that report each step of their lives. */
abstract class Plugins {
  static final Duration LONG = Duration.ofSeconds(30);

  private static final String PLUGIN =
      """
      package plugin;
      import dev.layersandbox.layers.shared.*;
      public class Impl implements Greeter, AutoCloseable {
        private final String id = read();
        private volatile boolean closed;
        public Impl() { Stage.director.accept("create " + id); }
        public String greet(String name) {
          Stage.director.accept("greet " + id + " " + name);
          if (closed) throw new AssertionError(id + " was closed during a call");
          return name.equals("late") ? new Object() { String late = read(); }.late : id;
        }
        public void close() { closed = true; Stage.director.accept("close " + id); }
        static String read() {
          try (java.io.InputStream in = Impl.class.getResourceAsStream("id")) {
            return new String(in.readAllBytes());
          } catch (java.io.IOException e) { throw new IllegalStateException(e); }
        }
      }
      """;

  private static final Map<String, byte[]> CLASSES =
      JarBuilder.of(PLUGIN).against(Classes.locationOf(Greeter.class)).entries();

  @TempDir Path dir;
  LayerManager manager;
  final List<String> steps = new CopyOnWriteArrayList<>();
  final List<LayerEvent> events = new CopyOnWriteArrayList<>();
  final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, Runnable> cues = new ConcurrentHashMap<>();

  @BeforeEach
  final void open() {
    Stage.director =
        step -> {
          steps.add(step);
          cues.getOrDefault(step, () -> {}).run();
        };
    manager = builder().build();
  }

  @AfterEach
  final void close() {
    threads.shutdownNow();
    manager.close();
    Stage.director = step -> {};
  }

  final LayerManager.Builder builder() {
    return LayerManager.builder().share(Greeter.class).onEvent(events::add);
  }

  final void use(LayerManager.Builder builder) {
    manager.close();
    manager = builder.build();
  }

  /** Writes a plugin that greets with its id. */
  final Path jar(String fileName, String id) {
    JarBuilder jar =
        JarBuilder.of()
            .file("plugin/id", id)
            .file("META-INF/services/" + Greeter.class.getName(), "plugin.Impl");
    CLASSES.forEach(jar::file);
    return jar.writeTo(dir.resolve(fileName));
  }

  final LayerSpec spec(String name, String id, String... parents) {
    return spec(name, jar(id + ".jar", id), parents);
  }

  static LayerSpec spec(String name, Path jar, String... parents) {
    return Workspace.layer(name).parents(parents).classpath(jar.toString()).build();
  }

  static Greeter greeter(Layer layer) {
    return layer.services(Greeter.class).get(0);
  }

  final List<String> names() {
    return manager.layers().stream().map(Layer::name).toList();
  }

  final List<String> changes() {
    return events.stream()
        .filter(event -> event.kind() != LayerEvent.Kind.UNLOAD)
        .map(LayerEvent::toString)
        .toList();
  }

  final void at(String step, Runnable cue) {
    cues.put(step, cue);
  }

  final void failAt(String step) {
    at(
        step,
        () -> {
          throw new IllegalStateException("no luck");
        });
  }

  /** Makes a plugin wait at a step. */
  final Pause pauseAt(String step) {
    Pause pause = new Pause(new CountDownLatch(1), new CountDownLatch(1));
    at(
        step,
        () -> {
          pause.reached.countDown();
          await(pause.resumed);
        });
    return pause;
  }

  record Pause(CountDownLatch reached, CountDownLatch resumed) {
    void awaitReached() {
      await(reached);
    }

    void resume() {
      resumed.countDown();
    }
  }

  static void await(CountDownLatch latch) {
    try {
      assertThat(latch.await(LONG.toSeconds(), SECONDS)).isTrue();
    } catch (InterruptedException e) {
      throw new IllegalStateException("interrupted", e);
    }
  }

  /** A thread that has just ended may hold a layer through one more collection. */
  static void collectUntil(BooleanSupplier done) {
    for (int round = 0; round < 100 && !done.getAsBoolean(); round++) {
      System.gc();
      java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
    }
    assertThat(done.getAsBoolean()).isTrue();
  }

  static <T> T result(Future<T> future) throws Exception {
    return future.get(LONG.toSeconds(), SECONDS);
  }

  /** Returns what is logged as a warning while the action runs. */
  static List<String> warnings(Runnable action) {
    List<String> warnings = new CopyOnWriteArrayList<>();
    java.util.logging.Logger logger = java.util.logging.Logger.getLogger("dev.layersandbox.layers");
    logger.setFilter(entry -> !warnings.add(entry.getMessage()));
    try {
      action.run();
    } finally {
      logger.setFilter(null);
    }
    return warnings;
  }
}
