package dev.layersandbox.layers.jvm;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Attaches values to objects without keeping them alive or calling their methods. Thread safe. */
public final class WeakIdentityMap<V> {
  private final ConcurrentHashMap<Key, V> values = new ConcurrentHashMap<>();
  private final ReferenceQueue<Object> cleared = new ReferenceQueue<>();

  public @Nullable V get(Object key) {
    return values.isEmpty() ? null : values.get(new Key(key, null));
  }

  public void put(Object key, V value) {
    values.put(newKey(key), value);
  }

  public void putIfAbsent(Object key, V value) {
    values.putIfAbsent(newKey(key), value);
  }

  /** Atomically replaces a value; null stands for none. */
  public void update(Object key, UnaryOperator<@Nullable V> change) {
    values.compute(newKey(key), (same, old) -> change.apply(old));
  }

  public Collection<V> values() {
    return values.values();
  }

  private Key newKey(Object key) {
    for (Reference<?> gone = cleared.poll(); gone != null; gone = cleared.poll()) {
      values.remove(gone);
    }
    return new Key(key, cleared);
  }

  private static final class Key extends WeakReference<Object> {
    private final int hash;

    Key(Object referent, @Nullable ReferenceQueue<Object> queue) {
      super(referent, queue);
      hash = System.identityHashCode(referent);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      Object referent = get();
      return this == other
          || (other instanceof Key && referent != null && referent == ((Key) other).get());
    }
  }
}
