package dev.layersandbox.layers.spec;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * A layer's policy as it was stated, with every value checked and every path absolute. Immutable.
 */
public final class Grants {
  public static final String UNIX_SOCKET = "unix:";
  public static final Grants NONE = new Builder().build();
  public static final Grants ALL = new Builder().all().build();

  /** What a layer that states no policy has. */
  public static final Grants UNSTATED = new Builder().library().build();

  /** Whether everything is allowed that is not denied. */
  public final boolean all;

  public final boolean library;

  /** Whether the layer is trusted for a run that finds out what it needs. */
  public final boolean learning;

  private final Map<Right, List<Placed>> allowed;
  private final Map<Right, List<Placed>> denied;

  private Grants(Builder builder) {
    // A file cannot deny anything under "all", so the grants must be learned instead.
    all = builder.all && (!builder.learning || builder.denied.isEmpty());
    library = builder.library;
    learning = builder.learning;
    allowed = copy(builder.allowed);
    denied = copy(builder.denied);
  }

  /** A right that is on or off has one empty value when it is on. */
  public List<Placed> allowed(Right right) {
    return Collections.unmodifiableList(allowed.getOrDefault(right, List.of()));
  }

  public List<Placed> denied(Right right) {
    return Collections.unmodifiableList(denied.getOrDefault(right, List.of()));
  }

  /** Whether a right that is on or off is on. */
  public boolean has(Right right) {
    return learning || ((all || allowed.containsKey(right)) && !denied.containsKey(right));
  }

  public boolean isUnlimited() {
    return all && denied.isEmpty();
  }

  public Builder toBuilder() {
    Builder builder = new Builder();
    builder.all = all;
    builder.library = library;
    builder.learning = learning;
    builder.allowed.putAll(copy(allowed));
    builder.denied.putAll(copy(denied));
    return builder;
  }

  private static Map<Right, List<Placed>> copy(Map<Right, List<Placed>> values) {
    Map<Right, List<Placed>> copy = new EnumMap<>(Right.class);
    for (Map.Entry<Right, List<Placed>> entry : values.entrySet()) {
      copy.put(entry.getKey(), new ArrayList<>(entry.getValue()));
    }
    return copy;
  }

  /** A malformed value is refused with an {@link IllegalArgumentException}. */
  public static final class Builder {
    private final Map<Right, List<Placed>> allowed = new EnumMap<>(Right.class);
    private final Map<Right, List<Placed>> denied = new EnumMap<>(Right.class);
    private boolean all;
    private boolean library;
    private boolean learning;

    public Builder all() {
      all = true;
      return this;
    }

    public Builder learning() {
      learning = true;
      return this;
    }

    public Builder library() {
      library = true;
      return this;
    }

    /** Switches on a right that takes no values, or its denial. */
    public Builder add(boolean deny, Right right) {
      return store(deny, right, new Placed("", ""));
    }

    /** Relative paths start at {@code base}. */
    public Builder add(boolean deny, Right right, String text, Path base, String place) {
      return store(deny, right, new Placed(checked(right, text, base), place, text));
    }

    /** Denies what another policy allows. */
    public Builder denyAllOf(Grants other) {
      if (other.all) {
        throw new IllegalArgumentException("to deny everything, grant nothing");
      }
      other.allowed.forEach((right, values) -> values.forEach(value -> store(true, right, value)));
      return this;
    }

    private Builder store(boolean deny, Right right, Placed value) {
      Map<Right, List<Placed>> side = deny ? denied : allowed;
      side.putIfAbsent(right, new ArrayList<>());
      side.get(right).add(value);
      return this;
    }

    public Grants build() {
      return new Grants(this);
    }

    private static String checked(Right right, String text, Path base) {
      if (text.isEmpty() || !text.trim().equals(text)) {
        throw new IllegalArgumentException(
            "\"" + text + "\" in \"" + right.key() + "\" is empty, or begins or ends with a space");
      }
      switch (right) {
        case READ:
        case WRITE:
          return path(text, base);
        case CONNECT:
        case LISTEN:
          if (text.startsWith(UNIX_SOCKET) || text.startsWith("/") || text.startsWith("./")) {
            return UNIX_SOCKET + path(text.replaceFirst("^" + UNIX_SOCKET, ""), base);
          }
          Endpoint.parse(text);
          return text;
        case EXEC:
          String program = path(text, base);
          return text.contains("/") || text.contains("\\") ? program : text;
        default:
          if (text.substring(0, text.length() - 1).contains("*")
              || text.contains("=")
              || text.contains(",")) {
            throw new IllegalArgumentException(
                "\"" + text + "\" is not one name, or a prefix with * at its end");
          }
          return text;
      }
    }

    private static String path(String text, Path base) {
      if (text.isEmpty() || text.contains("*") || text.contains("://")) {
        throw new IllegalArgumentException(
            "\""
                + text
                + "\" is not a plain path\n  note  there are no wildcards; a directory covers all that is in it");
      }
      if (text.equals("~")
          || text.startsWith("~/")
          || text.contains("${")
          || text.startsWith("$")) {
        throw new IllegalArgumentException(
            "\"" + text + "\" is not expanded\n  fix  write the path out");
      }
      return Entry.resolve(base, text).toString();
    }
  }
}
