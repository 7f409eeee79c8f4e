package job;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.ResourceHandler;

/** Serves a file again and again. The client is a bare socket, so the time is the server's. */
public class ServeMany {
  private static final int END_OF_HEADERS = 0x0d0a0d0a;

  public static void main(String[] args) throws Exception {
    byte[] page = Files.readAllBytes(Paths.get("site/page.html"));
    byte[] request = "GET /page.html HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes("UTF-8");
    ResourceHandler files = new ResourceHandler();
    files.setResourceBase("site");
    Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
    server.setHandler(files);
    // A server that fails to start would keep the JVM alive, and the benchmark waiting.
    Thread.currentThread().setUncaughtExceptionHandler(ServeMany::abort);
    server.start();
    try (Socket client = new Socket("127.0.0.1", server.getURI().getPort())) {
      client.setSoTimeout(30_000);
      DataInputStream in = new DataInputStream(new BufferedInputStream(client.getInputStream()));
      byte[] body = new byte[page.length];
      Slices.serve(
          () -> {
            client.getOutputStream().write(request);
            skipHeaders(in);
            in.readFully(body);
            if (!Arrays.equals(body, page)) {
              throw new IllegalStateException("the page is wrong");
            }
          });
    } finally {
      server.stop();
    }
  }

  private static void abort(Thread thread, Throwable failure) {
    failure.printStackTrace();
    System.exit(1);
  }

  private static void skipHeaders(DataInputStream in) throws IOException {
    int lastFour = 0;
    while (lastFour != END_OF_HEADERS) {
      lastFour = lastFour << 8 | in.readUnsignedByte();
    }
  }
}
