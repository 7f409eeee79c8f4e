package com.x.server;

import com.x.http.Plugin;
import dev.layersandbox.layers.LayerManager;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.eclipse.jetty.server.Server;

/** Serves each {@code SITE/plugins/NAME.jar} at {@code /NAME/}, on loopback. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws Exception {
    if (args.length != 2 || !args[1].matches("[0-9]{1,5}")) {
      System.err.println("usage: java -javaagent:lib/sandbox-agent.jar -jar server.jar SITE PORT");
      System.exit(2);
    }
    Server jetty =
        new Server(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(args[1])));
    LayerManager manager =
        LayerManager.builder().share(Plugin.class).onEvent(System.out::println).build();
    Runtime.getRuntime().addShutdownHook(new Thread(manager::close));

    Router router = new Router();
    PluginDirectory plugins = new PluginDirectory(Path.of(args[0]), manager, router);
    plugins.scan();
    jetty.setHandler(router);
    jetty.start();
    System.out.println("serving " + jetty.getURI());
    plugins.watch();
  }
}
