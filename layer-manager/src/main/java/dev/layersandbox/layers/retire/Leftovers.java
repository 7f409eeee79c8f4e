package dev.layersandbox.layers.retire;

import dev.layersandbox.layers.policy.Domain;
import dev.layersandbox.layers.policy.GovernedLoader;
import dev.layersandbox.layers.retire.Ledger.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.ResourceBundle;
import java.util.function.Consumer;

/**
 * What one layer leaves in the JVM, and the means to undo it. Holds the layer's loaders, so drop it
 * with them. Thread safe. Nothing here throws for a fault of the layer's; those become warnings.
 */
public final class Leftovers {
  private final String name;
  private final Domain domain;
  private final Ledger ledger;
  private final List<GovernedLoader> loaders;
  private final boolean recorded;
  private final List<Thread> stragglers = new ArrayList<>(0);
  private volatile Duration timeForHooks = Duration.ofSeconds(5);

  /** Starts recording for a layer, before any of its code runs. */
  public Leftovers(String name, Domain domain, ClassLoader app, ClassLoader platform) {
    this.name = name;
    this.domain = domain;
    loaders = List.of((GovernedLoader) app, (GovernedLoader) platform);
    for (GovernedLoader loader : loaders) {
      // A guest can get at any loader, but at no domain other than those it made.
      if (!loader.actsFor(domain)) {
        throw new IllegalArgumentException("The loader is another layer's");
      }
    }
    ledger = new Ledger(domain, app);
    recorded = Recording.start();
    if (!recorded) {
      PublicDefaults.noteHostValues();
    }
    loaders.forEach(loader -> Owners.LOADERS.put(loader, ledger));
  }

  /** Whether both loaders are one layer's own, or were made by its code. */
  public static boolean haveOneOwner(ClassLoader one, ClassLoader other) {
    Ledger owner = Owners.definerOf(one);
    return owner != null && owner == Owners.definerOf(other);
  }

  /** Makes a thread that the host is about to start for the layer one of the layer's own. */
  public void adopt(Thread thread) {
    if (!thread.isAlive() && Owners.MADE.get(thread) == null) {
      ThreadHooks.give(thread, ledger);
    }
  }

  public void giveShutdownHooks(Duration time) {
    timeForHooks = time;
  }

  /**
   * Runs the layer's shutdown hooks, ends its executors, timers and threads, and frees its ports
   * and locks. Its classes stay usable, but it can no longer end the JVM.
   */
  public synchronized void stop(Consumer<String> warnings) {
    Attempts attempts = new Attempts(name, domain, loaders.get(0), warnings);
    ledger.stopped = true;
    if (recorded) {
      stragglers.addAll(Stopping.stop(ledger, attempts, timeForHooks.toMillis()));
    } else {
      new PublicSearch(ledger, loaders, attempts).stopThreads();
    }
  }

  /**
   * Stops the layer, takes back its registrations, and cuts the JVM's references to it. Threads
   * that swallow interrupts are ended after the grace.
   */
  public synchronized void undo(Duration grace, Consumer<String> warnings) {
    stop(warnings);
    Attempts attempts = new Attempts(name, domain, loaders.get(0), warnings);
    List<ClassLoader> all = new ArrayList<>(loaders);
    if (recorded) {
      undoRecorded(all, attempts);
    } else {
      ledger.closed = true;
      new PublicSearch(ledger, loaders, attempts).undo();
    }
    all.forEach(ResourceBundle::clearCache);
    attempts.now("remove its system properties", () -> removeProperties(attempts));
    attempts.runAll();
    if (!stragglers.isEmpty()) {
      Stragglers.endAfter(grace, ledger, stragglers);
    }
    String failure = Recording.takeFailure();
    if (failure != null) {
      attempts.warn(failure);
    }
  }

  private void undoRecorded(List<ClassLoader> all, Attempts attempts) {
    attempts.addAll(ledger, Step.REGISTRATIONS);
    attempts.runAll();
    ledger.closed = true;
    // The layer's code has just run, and may have registered more.
    attempts.addAll(ledger, Step.REGISTRATIONS);
    SecurityProviders.remove(ledger, attempts);
    ledger.drain(
        Step.LOADERS,
        (kind, parts) -> {
          all.add((ClassLoader) parts[0]);
          attempts.add(kind.action, () -> kind.undo.run(ledger, parts));
        });
    attempts.now(
        "clear the JDK's caches",
        () -> new JdkCaches(ledger, attempts).purge(JdkCaches.definedBy(all)));
    attempts.runAll();
    ledger.drain(
        Step.HEIRS, (kind, parts) -> attempts.now(kind.action, () -> kind.undo.run(ledger, parts)));
    attempts.now("unlink it from other threads", () -> ThreadLinks.cut(ledger));
    attempts.now(
        "unlink its protection domains",
        () -> ThreadLinks.cutAccessControl(JdkCaches.definedBy(all), ledger));
  }

  /**
   * Text stays: it holds nothing, and the layer's replacement may have found it and relied on it.
   */
  private void removeProperties(Attempts attempts) {
    Properties properties = System.getProperties();
    properties.forEach(
        (key, value) -> {
          if (ledger.defines(key) || ledger.defines(value)) {
            attempts.add("remove a system property", () -> properties.remove(key, value));
          }
        });
  }
}
