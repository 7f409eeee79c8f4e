package job;

import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URLConnection;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.ResourceHandler;

/** Starts a server, fetches one page from it, and stops it. */
public class ServeOnce {
  public static void main(String[] args) throws Exception {
    ResourceHandler files = new ResourceHandler();
    files.setResourceBase("site");
    Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
    server.setHandler(files);
    try {
      server.start();
      URLConnection page =
          server.getURI().resolve("/page.html").toURL().openConnection(Proxy.NO_PROXY);
      System.out.print(page.getContentType());
      System.out.print(' ');
      System.out.println(new String(page.getInputStream().readAllBytes(), "UTF-8"));
    } finally {
      server.stop();
    }
  }
}
