package dev.layersandbox.layers.policy;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The system properties that one layer has of its own. Thread safe. */
final class LayerProperties {
  /** Every key that any layer has had. Reading another needs no look at the stack. */
  static final Set<String> KEYS = ConcurrentHashMap.newKeySet();

  /** An empty value hides a property that the layer has cleared. */
  final Map<String, Optional<String>> values = new ConcurrentHashMap<>(0);

  /** JVM-wide properties that the layer set, and so may read. */
  final Set<String> shared = ConcurrentHashMap.newKeySet(0);

  LayerProperties(Map<String, String> initial) {
    initial.forEach((key, value) -> put(key, Optional.of(value)));
  }

  void put(String key, Optional<String> value) {
    KEYS.add(key);
    values.put(key, value);
  }
}
