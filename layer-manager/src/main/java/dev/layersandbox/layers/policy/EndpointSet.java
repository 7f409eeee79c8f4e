package dev.layersandbox.layers.policy;

import dev.layersandbox.layers.spec.Endpoint;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Endpoints, indexed so that a request is compared with few of them. Immutable. */
final class EndpointSet {
  static final EndpointSet EMPTY = new EndpointSet(List.of());

  private static final int FEW = 8;

  final List<Endpoint> all;

  /** Those with a name that can be looked up. */
  final List<Endpoint> named = new ArrayList<>();

  /** Those that every request is compared with. */
  private final List<Endpoint> general = new ArrayList<>();

  private final Map<Object, List<Endpoint>> byHost = new HashMap<>();
  private final Set<Integer> prefixLengths = new HashSet<>();

  EndpointSet(List<Endpoint> endpoints) {
    all = endpoints;
    for (Endpoint endpoint : endpoints) {
      if (!endpoint.host.isEmpty() && !endpoint.host.startsWith("*")) {
        named.add(endpoint);
      }
      if (endpoints.size() <= FEW
          || endpoint.host.equals("*")
          || endpoint.host.equals(NetworkRequest.LOCALHOST)
          || endpoint.isWildcardAddress()) {
        general.add(endpoint);
      } else {
        byHost.putIfAbsent(endpoint.hostKey(), new ArrayList<>());
        byHost.get(endpoint.hostKey()).add(endpoint);
        prefixLengths.add(endpoint.prefixBits);
      }
    }
  }

  /** Returns at least those that could match the address, if any, or one of the names. */
  List<Endpoint> candidates(@Nullable InetAddress address, Collection<String> names) {
    if (byHost.isEmpty()) {
      return general;
    }
    List<Endpoint> found = new ArrayList<>(general);
    if (address != null) {
      for (int bits : prefixLengths) {
        add(Endpoint.blockKey(address.getAddress(), bits), found);
      }
    }
    for (String name : names) {
      add(name, found);
      for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
        add("*" + name.substring(dot), found);
      }
    }
    return found;
  }

  private void add(Object host, List<Endpoint> found) {
    found.addAll(byHost.getOrDefault(host, List.of()));
  }
}
