package dev.layersandbox.layers.policy;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Every layer whose code could be running. While they are few, what holds for them all spares a
 * look at the stack. A retired layer counts until it is collected, since its threads may still run.
 */
final class LiveDomains {
  /** Up to this many policies, asking them all is cheaper than finding out who is calling. */
  private static final int FEW = 4;

  private static final Set<Entry> ALL = new HashSet<>();
  private static final ReferenceQueue<Domain> COLLECTED = new ReferenceQueue<>();

  private static volatile @Nullable List<Entry> few = List.of();

  private LiveDomains() {}

  /** A weak reference is cleared while a finalizer can still run the layer's code. This is not. */
  private static final class Entry extends PhantomReference<Domain> {
    final WeakReference<Domain> domain;

    Entry(Domain domain) {
      super(domain, COLLECTED);
      this.domain = new WeakReference<>(domain);
    }
  }

  static void add(Domain domain) {
    dropCollected();
    synchronized (ALL) {
      ALL.add(new Entry(domain));
      publish();
    }
  }

  private static void dropCollected() {
    for (Reference<?> gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) {
      synchronized (ALL) {
        ALL.remove(gone);
        publish();
      }
    }
  }

  private static void publish() {
    few = ALL.size() <= FEW ? new ArrayList<>(ALL) : null;
  }

  static boolean areFew() {
    return currentFew() != null;
  }

  private static @Nullable List<Entry> currentFew() {
    dropCollected();
    return few;
  }

  /**
   * Returns the JVM's one layer, or null if there may be several. Takes no lock, since the
   * scheduler of virtual threads comes here.
   */
  static @Nullable Domain only() {
    List<Entry> all = few;
    return all == null || all.size() != 1 ? null : all.get(0).domain.get();
  }

  /** If so, it does not matter who is calling. False means nothing. */
  static boolean allAllow(Request request) {
    List<Entry> all = currentFew();
    if (all == null) {
      return false;
    }
    for (Entry entry : all) {
      Domain domain = entry.domain.get();
      if (domain == null
          || !(domain.surelyAllows(request) || request.isAlwaysAllowed(domain.alone))) {
        return false;
      }
    }
    return true;
  }

  /** False means nothing here either. */
  static boolean areAllRelatedTo(Domain layer) {
    List<Entry> all = currentFew();
    if (all == null) {
      return false;
    }
    for (Entry entry : all) {
      Domain domain = entry.domain.get();
      if (domain == null || !domain.isRelatedTo(layer)) {
        return false;
      }
    }
    return true;
  }
}
