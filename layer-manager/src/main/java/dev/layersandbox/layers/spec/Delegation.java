package dev.layersandbox.layers.spec;

import java.util.Locale;

/** The order in which a layer's loaders search. */
public enum Delegation {
  /** Modules where there are any, and a loader's own code before its parents'. */
  LAYER,
  /** The classic chain: all is on a class path, and a loader's parents go first. */
  PARENT_FIRST,
  /** Tomcat's order: all is on a class path, and a loader's own goes first. */
  CHILD_FIRST;

  /** Returns the value of the JSON key and of the flag. */
  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static Delegation parse(String text) {
    for (Delegation delegation : values()) {
      if (delegation.key().equals(text)) {
        return delegation;
      }
    }
    throw new IllegalArgumentException(
        "\"delegation\" must be \"layer\", \"parent-first\" or \"child-first\", not \""
            + text
            + "\"");
  }
}
