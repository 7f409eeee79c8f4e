package dev.layersandbox.layers.loader;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map that drops what was used longest ago, to stay within a total weight. Thread safe. */
final class Recent<K, V> {
  private final Map<K, V> values = new HashMap<>();
  private final Map<K, Integer> weights = new LinkedHashMap<>(16, 0.75f, true);
  private long room;

  Recent(long mostWeight) {
    room = mostWeight;
  }

  synchronized @Nullable V get(K key) {
    return weights.get(key) == null ? null : values.get(key);
  }

  synchronized void put(K key, V value, int weight) {
    values.put(key, value);
    Integer replaced = weights.put(key, weight);
    room -= replaced == null ? weight : weight - replaced;
    for (Iterator<Map.Entry<K, Integer>> all = weights.entrySet().iterator(); room < 0; ) {
      Map.Entry<K, Integer> oldest = all.next();
      room += oldest.getValue();
      values.remove(oldest.getKey());
      all.remove();
    }
  }
}
