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
  private final Map<Right, PathSet> paths = new EnumMap<>(Right.class);
  private final Map<Right, EndpointSet> endpoints = new EnumMap<>(Right.class);
  private final Map<Right, NameSet> names = new EnumMap<>(Right.class);

  /** The programs as they were named. They are found afresh each time. */
  final List<String> programs = new ArrayList<>();

  /** The file paths as they are reached: their real locations, and each link on the way. */
  final PathSet landmarks;

  Rules(Grants grants, boolean deny) {
    List<Path> passed = new ArrayList<>();
    for (Right right : Right.values()) {
      add(right, deny ? grants.denied(right) : grants.allowed(right), passed);
    }
    landmarks = passed.isEmpty() ? PathSet.EMPTY : new PathSet(passed);
  }

  private void add(Right right, List<Placed> values, List<Path> passed) {
    List<Path> trees = new ArrayList<>();
    List<Endpoint> hosts = new ArrayList<>();
    List<String> patterns = new ArrayList<>();
    boolean network = right == Right.CONNECT || right == Right.LISTEN;
    for (Placed value : values) {
      if (right == Right.READ || right == Right.WRITE) {
        trees.add(RealPaths.follow(Paths.get(value.text), passed));
      } else if (network && value.text.startsWith(Grants.UNIX_SOCKET)) {
        trees.add(RealPaths.follow(Paths.get(value.text.substring(Grants.UNIX_SOCKET.length()))));
      } else if (network) {
        hosts.add(Endpoint.parse(value.text));
      } else if (right == Right.EXEC) {
        programs.add(value.text);
      } else {
        patterns.add(right.takesValues() ? value.text : "*");
      }
    }
    if (!trees.isEmpty()) {
      paths.put(right, new PathSet(trees));
    }
    if (!hosts.isEmpty()) {
      endpoints.put(right, new EndpointSet(hosts));
    }
    if (!patterns.isEmpty()) {
      names.put(right, new NameSet(patterns));
    }
  }

  PathSet paths(Right right) {
    return paths.getOrDefault(right, PathSet.EMPTY);
  }

  EndpointSet endpoints(Right right) {
    return endpoints.getOrDefault(right, EndpointSet.EMPTY);
  }

  boolean covers(Right right, Path real) {
    return paths(right).covers(real);
  }

  boolean hasName(Right right, String name) {
    NameSet granted = names.get(right);
    return granted != null && granted.has(name);
  }
}
