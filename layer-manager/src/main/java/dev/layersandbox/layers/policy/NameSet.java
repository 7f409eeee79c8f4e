package dev.layersandbox.layers.policy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Names, of which those that end in a star stand for all that start so. Immutable. */
final class NameSet {
  private final Set<String> exact = new HashSet<>();

  /** Sorted, and none starts with another. So only the last one before a name can match it. */
  private final String[] prefixes;

  NameSet(List<String> patterns) {
    List<String> starts = new ArrayList<>();
    for (String pattern : patterns) {
      if (pattern.endsWith("*")) {
        starts.add(pattern.substring(0, pattern.length() - 1));
      } else {
        exact.add(pattern);
      }
    }
    starts.sort(null);
    List<String> shortest = new ArrayList<>();
    for (String start : starts) {
      if (shortest.isEmpty() || !start.startsWith(shortest.get(shortest.size() - 1))) {
        shortest.add(start);
      }
    }
    prefixes = shortest.toArray(new String[0]);
  }

  boolean has(String name) {
    if (exact.contains(name)) {
      return true;
    }
    int found = Arrays.binarySearch(prefixes, name);
    int before = -found - 2;
    return found >= 0 || (before >= 0 && name.startsWith(prefixes[before]));
  }
}
