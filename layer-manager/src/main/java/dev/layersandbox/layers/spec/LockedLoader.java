package dev.layersandbox.layers.spec;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a lock says of one loader. Immutable. */
public final class LockedLoader {
  public static final LockedLoader EMPTY = new LockedLoader(List.of(), List.of());

  /** Sorted by name, since their order means nothing. */
  public final List<LockedArtifact> modules;

  /** In search order. */
  public final List<LockedArtifact> classPath;

  public LockedLoader(List<LockedArtifact> modules, List<LockedArtifact> classPath) {
    List<LockedArtifact> sorted = new ArrayList<>(modules);
    sorted.sort(Comparator.comparing(LockedArtifact::name));
    this.modules = Collections.unmodifiableList(sorted);
    this.classPath = List.of(classPath.toArray(new LockedArtifact[0]));
  }

  /** Returns a new list of the modules and then the class path. */
  public List<LockedArtifact> artifacts() {
    List<LockedArtifact> all = new ArrayList<>(modules);
    all.addAll(classPath);
    return all;
  }

  Map<String, Object> toJson() {
    Map<String, Object> json = new LinkedHashMap<>();
    put(json, "modules", modules);
    put(json, "classpath", classPath);
    return json;
  }

  private static void put(Map<String, Object> json, String key, List<LockedArtifact> artifacts) {
    if (!artifacts.isEmpty()) {
      json.put(key, artifacts.stream().map(LockedArtifact::toJson).collect(Collectors.toList()));
    }
  }
}
