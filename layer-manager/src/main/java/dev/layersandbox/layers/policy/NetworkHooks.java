package dev.layersandbox.layers.policy;

import static dev.layersandbox.layers.jvm.Hook.on;
import static dev.layersandbox.layers.spec.Endpoint.ANY_PORT;

import dev.layersandbox.layers.jvm.Call;
import dev.layersandbox.layers.jvm.Hook;
import dev.layersandbox.layers.jvm.Jdk;
import dev.layersandbox.layers.spec.Right;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;

/** The choke points of network access. */
final class NetworkHooks {
  private static final String INET = "java.net.InetAddress";
  private static final String OLD_DATAGRAMS = "java.net.AbstractPlainDatagramSocketImpl";
  private static final String ADDRESS = "(ProtocolFamily,FileDescriptor,InetAddress,int)";

  private NetworkHooks() {}

  static List<Hook> table() {
    return List.of(
        // Sockets. With a proxy, the first row sees the target and the next two see the proxy.
        on("java.net.Socket", "connect(SocketAddress,int)")
            .before(c -> NetworkChecks.connect(c.optional(0))),
        on("java.net.AbstractPlainSocketImpl", "doConnect")
            .until(17)
            .before(c -> NetworkChecks.connect(c.argument(0), c.argument(1))),
        on("sun.nio.ch.Net", "connect" + ADDRESS)
            .before(c -> NetworkChecks.connect(c.argument(2), c.argument(3))),
        on("sun.nio.ch.AsynchronousSocketChannelImpl", "connect")
            .before(c -> NetworkChecks.connect(c.optional(0))),
        on("java.net.Socket", "bind").before(c -> NetworkChecks.bind(c.optional(0))),
        on("sun.nio.ch.Net", "bind" + ADDRESS)
            .before(c -> NetworkChecks.bind(socketAddress(c, 2, 3))),
        on("java.net.ServerSocket", "bind(SocketAddress,int)")
            .before(c -> NetworkChecks.listen(c.optional(0))),
        on("sun.nio.ch.ServerSocketChannelImpl", "bind(SocketAddress,int)")
            .until(15)
            .before(c -> NetworkChecks.listen(c.optional(0))),
        on("sun.nio.ch.ServerSocketChannelImpl", "netBind")
            .since(16)
            .before(c -> NetworkChecks.listen(c.optional(0))),
        on("sun.nio.ch.AsynchronousServerSocketChannelImpl", "bind(SocketAddress,int)")
            .before(c -> NetworkChecks.listen(c.optional(0))),

        // Datagrams. Each unconnected send names a new target.
        on("sun.nio.ch.DatagramChannelImpl", "send(FileDescriptor,ByteBuffer,InetSocketAddress)")
            .before(c -> NetworkChecks.connect(c.optional(2))),
        on("sun.nio.ch.DatagramChannelImpl", "innerJoin")
            .before(c -> NetworkChecks.connect(c.argument(0), ANY_PORT)),
        on(OLD_DATAGRAMS, "bind(int,InetAddress)")
            .until(17)
            .before(c -> NetworkChecks.bind(socketAddress(c, 1, 0))),
        on(OLD_DATAGRAMS, "connect(InetAddress,int)")
            .until(17)
            .before(c -> NetworkChecks.connect(c.argument(0), c.argument(1))),
        on(OLD_DATAGRAMS, "join(InetAddress)")
            .until(17)
            .before(c -> NetworkChecks.connect(c.argument(0), ANY_PORT)),
        on(OLD_DATAGRAMS, "joinGroup")
            .until(17)
            .before(
                c ->
                    NetworkChecks.connect(c.<InetSocketAddress>argument(0).getAddress(), ANY_PORT)),
        on(OLD_DATAGRAMS, "send")
            .since(15)
            .until(17)
            .before(c -> NetworkChecks.send(c.argument(0))),
        on("java.net.DatagramSocket", "send")
            .until(14)
            .beforeCall("send", c -> NetworkChecks.send(c.argument(1))),
        on("java.net.MulticastSocket", "send")
            .until(14)
            .beforeCall("send", c -> NetworkChecks.send(c.argument(1))),

        // Unix sockets.
        on("sun.nio.ch.UnixDomainSockets", "connect(FileDescriptor,Path)")
            .since(16)
            .before(c -> NetworkChecks.unixSocket(Right.CONNECT, c.argument(1))),
        on("sun.nio.ch.UnixDomainSockets", "bind")
            .since(16)
            .before(c -> NetworkChecks.unixSocket(Right.LISTEN, c.argument(1))),

        // Names, before the JDK's cache.
        on(INET, lookUpFunnel()).before(c -> Guard.check(NetworkRequest.lookUp(c.argument(0)))),
        on(INET, lookUpFunnel()).after(NetworkHooks::remember),
        on(INET, "getHostFromNameService").answer(NetworkChecks::reverseLookUp),
        on(INET, "isReachable(NetworkInterface,int,int)")
            .before(c -> NetworkChecks.connect(c.receiver(), ANY_PORT)),

        // URL connections, which may reuse a kept-alive socket.
        on("sun.net.www.http.HttpClient", "New(URL,Proxy,int,boolean,HttpURLConnection)")
            .before(c -> NetworkChecks.url(c.argument(0), c.optional(1))),
        on(
                "sun.net.www.protocol.https.HttpsClient",
                "New(SSLSocketFactory,URL,HostnameVerifier,Proxy,*)")
            .before(c -> NetworkChecks.url(c.argument(1), c.optional(3))),

        // SCTP has native routes of its own.
        sctp("SctpChannel"),
        sctp("SctpMultiChannel"),
        sctp("SctpServerChannel"));
  }

  /** The widest overload, through which the others go. */
  private static String lookUpFunnel() {
    return Jdk.RELEASE >= 24
        ? "getAllByName0(String,boolean)"
        : "getAllByName0(String," + (Jdk.RELEASE >= 18 ? "" : "InetAddress,") + "boolean,boolean)";
  }

  private static void remember(Call call) {
    InetAddress[] addresses = call.result();
    if (addresses != null) {
      HostNames.remember(call.argument(0), addresses);
    }
  }

  private static InetSocketAddress socketAddress(Call call, int address, int port) {
    return new InetSocketAddress(call.<InetAddress>optional(address), call.<Integer>argument(port));
  }

  private static Hook sctp(String type) {
    return on("com.sun.nio.sctp." + type, "open")
        .before(c -> Guard.require(Right.NATIVE, "use", "SCTP"));
  }
}
