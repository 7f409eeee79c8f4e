package dev.layersandbox.layers.policy;

import dev.layersandbox.layers.spec.Endpoint;
import dev.layersandbox.layers.spec.Right;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A connection, a listening socket or a name look-up. It has an address, or else only a name. */
final class NetworkRequest extends Request {
  private static final String LOCALHOST = "localhost";
  private static final String LOOK_UP = "look up";

  final int port;
  final String host;
  private final String name;
  private final @Nullable InetAddress address;

  private NetworkRequest(
      Right right, String action, String name, @Nullable InetAddress address, int port) {
    super(right, action, spell(name, address) + (port == Endpoint.ANY_PORT ? "" : ":" + port));
    this.host = spell(name, address);
    this.name = name;
    this.address = address;
    this.port = port;
  }

  static NetworkRequest lookUp(String name) {
    return new NetworkRequest(
        Right.CONNECT, LOOK_UP, HostNames.normalize(name), null, Endpoint.ANY_PORT);
  }

  static NetworkRequest connect(String host, int port) {
    String name = HostNames.normalize(host).replaceAll("^\\[|(%.*)?]$", "");
    InetAddress literal = Endpoint.literal(name);
    return literal != null
        ? of(Right.CONNECT, literal, port)
        : new NetworkRequest(Right.CONNECT, "connect to", name, null, port);
  }

  static NetworkRequest of(Right right, InetAddress given, int port) {
    InetAddress address;
    try {
      // Turns ::ffff:10.0.0.1 into the IPv4 address that it reaches.
      address = InetAddress.getByAddress(given.getAddress());
    } catch (UnknownHostException e) {
      throw new AssertionError("An address has a legal length", e);
    }
    if (right == Right.CONNECT && address.isAnyLocalAddress()) {
      address = InetAddress.getLoopbackAddress();
    }
    String claimed =
        HostNames.normalize(given.toString().substring(0, given.toString().lastIndexOf('/')));
    boolean proven =
        HostNames.of(address).contains(claimed)
            || (claimed.equals(LOCALHOST) && address.isLoopbackAddress());
    return new NetworkRequest(
        right,
        right == Right.LISTEN ? "listen on" : "connect to",
        proven ? claimed : "",
        address,
        port);
  }

  private static String spell(String name, @Nullable InetAddress address) {
    if (address == null || !name.isEmpty()) {
      return name;
    }
    String text = address.getHostAddress();
    return address.isAnyLocalAddress() ? "*" : text.contains(":") ? "[" + text + "]" : text;
  }

  boolean isLookUp() {
    return action.equals(LOOK_UP);
  }

  @Override
  boolean isAlwaysAllowed(Context context) {
    return isLookUp() && name.equals(LOCALHOST);
  }

  @Override
  boolean isGrantedBy(Rules rules) {
    return matchesAny(rules.endpoints(right), false)
        || (isLookUp() && matchesAny(rules.endpoints(Right.LISTEN), false));
  }

  @Override
  boolean isDeniedBy(Rules rules) {
    return matchesAny(rules.endpoints(right), true);
  }

  private boolean matchesAny(List<Endpoint> endpoints, boolean denying) {
    // Names are looked up only if nothing matches without that.
    for (boolean resolving : new boolean[] {false, true}) {
      for (Endpoint endpoint : endpoints) {
        // Denying one port does not hide the host.
        boolean hasPort =
            (denying && port == Endpoint.ANY_PORT)
                ? endpoint.hasEveryPort()
                : endpoint.hasPort(port);
        if (hasPort && (resolving ? matchesResolved(endpoint) : matches(endpoint, denying))) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean matches(Endpoint endpoint, boolean denying) {
    if (address == null) {
      return endpoint.hasName(name)
          || (name.equals(LOCALHOST) && endpoint.hasAddress(InetAddress.getLoopbackAddress()));
    }
    // Listening everywhere includes listening on any one address.
    boolean everywhere =
        right == Right.LISTEN
            && (endpoint.isWildcardAddress() || (denying && address.isAnyLocalAddress()));
    return everywhere
        || endpoint.hasAddress(address)
        || (endpoint.host.equals(LOCALHOST)
            && (denying ? address.isLoopbackAddress() : isLocalhost(address)))
        || HostNames.of(address).stream().anyMatch(endpoint::hasName);
  }

  private static boolean isLocalhost(InetAddress address) {
    return address.isLoopbackAddress()
        && (address.getAddress().length > 4 || address.getHostAddress().equals("127.0.0.1"));
  }

  private boolean matchesResolved(Endpoint endpoint) {
    return address != null
        && !endpoint.host.isEmpty()
        && !endpoint.host.startsWith("*")
        && HostNames.resolve(endpoint.host).contains(address);
  }
}
