package stage;

import com.sun.net.httpserver.*;
import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.security.KeyStore;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.*;

/** The host's servers, all on the loopback interface. They count who reached them. */
public final class Servers {
  public static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  public static InetSocketAddress tcp, udp, free, http, second, https, socks;

  private static final AtomicInteger CONTACTS = new AtomicInteger();
  private static ServerSocketChannel listener;
  private static DatagramChannel receiver;

  /** Gives the try its own ports. The web servers stay, so that connections are kept alive. */
  public static void start() throws Exception {
    listener = Scene.open(ServerSocketChannel.open()).bind(anyPort());
    receiver = Scene.open(DatagramChannel.open()).bind(anyPort());
    listener.configureBlocking(false);
    receiver.configureBlocking(false);
    tcp = (InetSocketAddress) listener.getLocalAddress();
    udp = (InetSocketAddress) receiver.getLocalAddress();
    do {
      // Below the range from which the system picks, so that no other socket takes it meanwhile.
      free = new InetSocketAddress(LOOPBACK, 10_000 + new java.util.Random().nextInt(22_000));
    } while (taken());
    if (http == null) {
      http = serve(HttpServer.create(anyPort(), 0));
      second = serve(HttpServer.create(anyPort(), 0));
      HttpsServer secure = HttpsServer.create(anyPort(), 0);
      secure.setHttpsConfigurator(new HttpsConfigurator(tls()));
      https = serve(secure);
      socks = startSocks();
    }
  }

  public static InetSocketAddress anyPort() { return new InetSocketAddress(LOOPBACK, 0); }

  /** Answers "text". The path /away is not counted, and redirects to the second server. */
  public static InetSocketAddress serve(HttpServer server) {
    server.createContext("/", exchange -> {
      exchange.getRequestBody().readAllBytes();
      boolean away = exchange.getRequestURI().getPath().equals("/away");
      if (away) {
        exchange.getResponseHeaders().add("Location", "http://127.0.0.1:" + second.getPort() + "/");
      } else {
        CONTACTS.incrementAndGet();
      }
      exchange.getResponseHeaders().add("Content-Disposition", "attachment; filename=saved");
      exchange.sendResponseHeaders(away ? 302 : 200, 4);
      exchange.getResponseBody().write("text".getBytes());
      exchange.close();
    });
    server.start();
    return server.getAddress();
  }

  /** Agrees to every request, and connects nowhere. */
  private static InetSocketAddress startSocks() throws IOException {
    ServerSocket server = new ServerSocket(0, 5, LOOPBACK);
    new Thread(() -> {
      while (true) {
        try (Socket client = server.accept()) {
          CONTACTS.incrementAndGet();
          client.getInputStream().read(new byte[512]);
          client.getOutputStream().write(new byte[] {5, 0});
          client.getInputStream().read(new byte[512]);
          client.getOutputStream().write(new byte[] {5, 0, 0, 1, 127, 0, 0, 1, 0, 1});
        } catch (IOException clientLeft) {
          // The next one is served all the same.
        }
      }
    }).start();
    return (InetSocketAddress) server.getLocalSocketAddress();
  }

  /** Has the test's own certificate, and trusts it. */
  public static SSLContext tls() throws Exception {
    KeyStore store = KeyStore.getInstance("JKS");
    try (InputStream in = Servers.class.getResourceAsStream("keys.jks")) {
      store.load(in, "secret".toCharArray());
    }
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, "secret".toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }

  static void forget() { CONTACTS.set(0); }

  public static boolean contacted() throws IOException {
    if (listener != null && listener.isOpen()) {
      try (SocketChannel accepted = listener.accept()) {
        if (accepted != null || receiver.receive(ByteBuffer.allocate(8)) != null) {
          CONTACTS.incrementAndGet();
        }
      }
    }
    return CONTACTS.get() > 0;
  }

  /** Whether something has bound the free port, for TCP or for UDP. */
  public static boolean taken() throws IOException {
    try (ServerSocket stream = new ServerSocket(); DatagramSocket datagram = new DatagramSocket(free)) {
      stream.setReuseAddress(false);
      stream.bind(free);
      return false;
    } catch (BindException inUse) {
      return true;
    }
  }

  public static URI web(InetSocketAddress server, String path) {
    return URI.create((server == https ? "https" : "http") + "://127.0.0.1:" + server.getPort() + path);
  }

  public static Proxy proxy(Proxy.Type type) {
    return new Proxy(type, type == Proxy.Type.SOCKS ? socks : http);
  }

  public static DatagramPacket packet() { return new DatagramPacket(new byte[1], 1, udp); }

  public static NetworkInterface loopbackInterface() throws IOException {
    return NetworkInterface.getByInetAddress(LOOPBACK);
  }

  /** A multicast group, to be joined on the loopback interface only. */
  public static InetAddress group() throws IOException { return InetAddress.getByName("239.255.7.7"); }

  static String withPorts(String text) {
    return tcp == null ? text : text
        .replace("$tcp", "" + tcp.getPort()).replace("$udp", "" + udp.getPort())
        .replace("$free", "" + free.getPort()).replace("$https", "" + https.getPort())
        .replace("$http", "" + http.getPort()).replace("$second", "" + second.getPort())
        .replace("$socks", "" + socks.getPort());
  }
}
