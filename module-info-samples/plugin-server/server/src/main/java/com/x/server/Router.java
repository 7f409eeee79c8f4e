package com.x.server;

import com.x.http.Plugin;
import com.x.http.Reply;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Sends {@code GET /NAME/path} to the plugin of that name. */
final class Router extends Handler.Abstract {
  private final Map<String, Plugin> plugins = new ConcurrentHashMap<>();

  void add(String name, Plugin plugin) {
    plugins.put(name, plugin);
  }

  void remove(String name) {
    plugins.remove(name);
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    Reply reply = answer(request);
    response.setStatus(reply.status());
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/plain; charset=utf-8");
    Content.Sink.write(response, true, reply.text(), callback);
    return true;
  }

  private Reply answer(Request request) {
    String[] nameAndPath = request.getHttpURI().getDecodedPath().substring(1).split("/", 2);
    Plugin plugin = plugins.get(nameAndPath[0]);
    if (plugin == null) {
      return new Reply(404, "There is no such plugin.\n");
    }
    if (!HttpMethod.GET.is(request.getMethod())) {
      return new Reply(501, "Plugins answer only GET.\n");
    }
    try {
      return plugin.get(nameAndPath.length == 2 ? nameAndPath[1] : "");
    } catch (SecurityException denied) {
      return new Reply(403, "The plugin may not do that.\n");
    } catch (IOException | RuntimeException | LinkageError e) {
      System.out.println("\"" + nameAndPath[0] + "\" failed: " + e);
      return new Reply(500, "The plugin failed.\n");
    }
  }
}
