package dev.layersandbox.layers.spec;

import java.lang.module.ModuleDescriptor;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Corrections to one module's descriptor. An item of a list is added, or removed if it starts with
 * a minus. Immutable.
 */
public final class ModuleOverride {
  public static final List<String> KEYS =
      List.of("name", "requires", "exports", "opens", "uses", "provides", "packages");

  public final String place;
  private final Map<String, List<String>> items = new LinkedHashMap<>();

  public ModuleOverride(String place) {
    this.place = place;
  }

  /**
   * Returns a copy with one more item. Bad text is refused with an {@link
   * IllegalArgumentException}.
   */
  public ModuleOverride with(String key, String item) {
    if (!KEYS.contains(key)) {
      throw new IllegalArgumentException(
          "\"" + key + "\" is none of an override's keys: " + String.join(", ", KEYS));
    }
    check(key, item);
    Set<String> list = new LinkedHashSet<>(key.equals("name") ? List.of() : items(key));
    if (!key.equals("name")) {
      list.remove(item.startsWith("-") ? item.substring(1) : "-" + item);
    }
    list.add(item);
    ModuleOverride copy = new ModuleOverride(place);
    copy.items.putAll(items);
    copy.items.put(key, List.of(list.toArray(new String[0])));
    return copy;
  }

  private static void check(String key, String item) {
    String name = "[^\\s=,-][^\\s=,]*";
    String form = "NAME";
    String pattern = name;
    if (key.equals("requires")) {
      form = "[static] [transitive] MODULE";
      pattern = "(static )?(transitive )?" + name;
    } else if (key.equals("provides")) {
      form = "SERVICE=CLASS";
      pattern = name + "=" + name;
    }
    if (key.equals("name")) {
      ModuleDescriptor.newModule(item);
    } else if (!item.matches(
        pattern + "|-" + name + (key.equals("provides") ? "(=" + name + ")?" : ""))) {
      throw new IllegalArgumentException(
          "\""
              + item
              + "\" cannot be an item of \""
              + key
              + "\": write "
              + form
              + " to add, or -NAME to remove");
    }
  }

  public List<String> items(String key) {
    return items.getOrDefault(key, List.of());
  }

  public String nameOr(String own) {
    return items("name").isEmpty() ? own : items("name").get(0);
  }

  /** Returns a layer's {@code overrides} as the maps, lists and strings of its JSON. */
  public static Map<String, Object> asJson(Map<String, ModuleOverride> overrides) {
    Map<String, Object> all = new LinkedHashMap<>();
    overrides.forEach(
        (module, override) -> {
          Map<String, Object> one = new LinkedHashMap<>();
          override.items.forEach(
              (key, list) -> one.put(key, key.equals("name") ? list.get(0) : list));
          all.put(module, one);
        });
    return all;
  }
}
