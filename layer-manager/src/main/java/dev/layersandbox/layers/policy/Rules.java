package dev.layersandbox.layers.policy;

import dev.layersandbox.layers.spec.Endpoint;
import dev.layersandbox.layers.spec.Grants;
import dev.layersandbox.layers.spec.Placed;
import dev.layersandbox.layers.spec.Right;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * The allowing or the denying side of a policy, ready for matching. Its paths are resolved once, so
 * a link that is made later cannot move a grant.
 */
final class Rules {
  private final Map<Right, List<Path>> paths = new EnumMap<>(Right.class);
  private final Map<Right, List<Endpoint>> endpoints = new EnumMap<>(Right.class);
  private final Map<Right, List<String>> names = new EnumMap<>(Right.class);

  /** The file paths as they are reached: their real locations, and each link on the way. */
  final List<Path> landmarks = new ArrayList<>();

  Rules(Grants grants, boolean deny) {
    for (Right right : Right.values()) {
      for (Placed value : deny ? grants.denied(right) : grants.allowed(right)) {
        boolean network = right == Right.CONNECT || right == Right.LISTEN;
        if (right == Right.READ || right == Right.WRITE) {
          add(paths, right, RealPaths.follow(Paths.get(value.text), landmarks));
        } else if (network && value.text.startsWith(Grants.UNIX_SOCKET)) {
          add(
              paths,
              right,
              RealPaths.follow(Paths.get(value.text.substring(Grants.UNIX_SOCKET.length()))));
        } else if (network) {
          add(endpoints, right, Endpoint.parse(value.text));
        } else {
          add(names, right, value.text);
        }
      }
    }
  }

  private static <T> void add(Map<Right, List<T>> map, Right right, T value) {
    map.putIfAbsent(right, new ArrayList<>());
    map.get(right).add(value);
  }

  List<Path> paths(Right right) {
    return paths.getOrDefault(right, List.of());
  }

  List<Endpoint> endpoints(Right right) {
    return endpoints.getOrDefault(right, List.of());
  }

  List<String> names(Right right) {
    return names.getOrDefault(right, List.of());
  }

  boolean covers(Right right, Path real) {
    return RealPaths.isInside(real, paths(right));
  }

  boolean hasName(Right right, String name) {
    for (String pattern : names(right)) {
      if (!right.takesValues() || matches(pattern, name)) {
        return true;
      }
    }
    return false;
  }

  static boolean matches(String pattern, String name) {
    return pattern.endsWith("*")
        ? name.regionMatches(0, pattern, 0, pattern.length() - 1)
        : pattern.equals(name);
  }
}
