package dev.layersandbox.layers.spec;

import java.nio.file.Path;
import java.util.List;

/** A directory whose files become layers, and the parents and the policy that they get. */
public final class Watch {
  static final List<String> KEYS = List.of("directory", "parents", "policy");

  /** Absolute. */
  public final Path directory;

  public final String place;
  public final List<Placed> parents;
  public final Grants policy;

  public Watch(Path directory, String place, List<Placed> parents, Grants policy) {
    this.directory = directory.toAbsolutePath();
    this.place = place;
    this.parents = List.of(parents.toArray(new Placed[0]));
    this.policy = policy;
  }

  /** Starts the definition of a layer in this directory. */
  public LayerDefinition.Builder layer(String name) {
    LayerDefinition.Builder layer = new LayerDefinition.Builder(name, "");
    parents.forEach(parent -> layer.add("parents", parent.text, directory, parent.place));
    layer.policy = policy;
    return layer;
  }
}
