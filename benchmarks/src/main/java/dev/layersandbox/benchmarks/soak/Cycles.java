package dev.layersandbox.benchmarks.soak;

import dev.layersandbox.benchmarks.api.Job;
import dev.layersandbox.layers.Layer;
import dev.layersandbox.layers.LayerManager;
import dev.layersandbox.layers.LayerSpec;
import dev.layersandbox.layers.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Deploys, calls and undeploys plugins. No name or path is used twice, so no cache stays small. */
final class Cycles implements AutoCloseable {
  // Odd, so that modules and plain jars both get their turn.
  private static final int REPLACE_EVERY = 5;
  private static final int JACKSON_EVERY = 23;

  /** So many cycles do everything at least once, with each kind of jar. */
  static final int VARIETY = 2 * JACKSON_EVERY;

  private final AtomicLong retired = new AtomicLong();
  private final AtomicLong unloaded = new AtomicLong();
  private final LayerManager manager;
  private final Consumer<Layer> onDeploy;
  private int done;

  Cycles(Consumer<Layer> onDeploy) {
    this.onDeploy = onDeploy;
    manager =
        LayerManager.builder()
            .share(Job.class)
            .onEvent(
                event -> {
                  switch (event.kind()) {
                    case REPLACE, UNDEPLOY -> retired.incrementAndGet();
                    case UNLOAD -> unloaded.incrementAndGet();
                    default -> {}
                  }
                })
            .build();
  }

  long unloaded() {
    return unloaded.get();
  }

  long retiredButLoaded() {
    return retired.get() - unloaded.get();
  }

  void run(int count) throws Exception {
    for (int i = 0; i < count; i++) {
      cycle(done++);
    }
  }

  private void cycle(int number) throws Exception {
    String name = "plugin-" + number;
    Path jar = Path.of(name + ".jar");
    String kind = number % 2 == 0 ? Plugins.MODULAR : Plugins.PLAIN;
    boolean jackson = number % JACKSON_EVERY == 0;

    onDeploy.accept(manager.deploy(install(name, kind, jar, jackson)));
    Job job = manager.service(name, Job.class);
    call(job, kind, jackson ? Plugins.USE_JACKSON : name);
    if (number % REPLACE_EVERY == 0) {
      String other = kind.equals(Plugins.PLAIN) ? Plugins.MODULAR : Plugins.PLAIN;
      manager.replace(install(name, other, jar, false));
      call(job, other, name);
    }
    manager.undeploy(name);
    Files.delete(jar);
  }

  private static LayerSpec install(String name, String kind, Path jar, boolean jackson)
      throws IOException {
    Files.write(jar, Files.readAllBytes(Path.of(kind)));
    String[] entries =
        jackson
            ? new String[] {jar.toString(), Plugins.JACKSON + "/*"}
            : new String[] {jar.toString()};
    LayerSpec.Builder spec =
        LayerSpec.named(name).policy(Policy.builder().read(Plugins.GRANTED).build());
    return (kind.equals(Plugins.MODULAR) ? spec.modules(entries) : spec.classpath(entries)).build();
  }

  private static void call(Job job, String kind, String input) throws Exception {
    String answer = job.run(input);
    String expected = Plugins.expectedAnswer(kind, input);
    if (!answer.equals(expected)) {
      throw new IllegalStateException("The plugin answered " + answer + ", not " + expected);
    }
  }

  @Override
  public void close() {
    manager.close();
  }
}
