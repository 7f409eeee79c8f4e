package dev.layersandbox.layers.policy;

import static dev.layersandbox.layers.jvm.Hook.on;

import dev.layersandbox.layers.jvm.Call;
import dev.layersandbox.layers.jvm.Hook;
import dev.layersandbox.layers.jvm.Jdk;
import dev.layersandbox.layers.jvm.WeakIdentityMap;
import dev.layersandbox.layers.policy.FileRequest.Use;
import dev.layersandbox.layers.spec.Right;
import java.lang.invoke.MethodHandle;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * {@code java.net.http} works on the client's own threads, which any number of layers may share. So
 * each request remembers its sender and every hop is judged for that sender, and files are judged
 * when they are named. What the client's threads do then is {@link Housekeeping}.
 */
final class HttpClientHooks {
  static final String INTERNALS = "jdk.internal.net.http";
  private static final WeakIdentityMap<Context> SENDERS = new WeakIdentityMap<>();

  /** Found at the first request, which spares other programs the client's classes. */
  private volatile List<MethodHandle> uriAndProxy = List.of();

  private HttpClientHooks() {}

  static List<Hook> table() {
    if (Jdk.ownerOf(INTERNALS) == null) {
      return List.of();
    }
    HttpClientHooks hooks = new HttpClientHooks();
    return List.of(
        on(INTERNALS + ".MultiExchange", "<init>").after(hooks::send),
        on(INTERNALS + ".Exchange", "responseAsync").fields("multi", "request").before(hooks::hop),
        on("java.net.http.HttpRequest$BodyPublishers", "ofFile")
            .before(c -> FileChecks.path(Use.READ, jdkPath(c), true)),
        on("java.net.http.HttpResponse$BodyHandlers", "ofFile(Path,OpenOption[])")
            .before(HttpClientHooks::saveAs),
        on("java.net.http.HttpResponse$BodySubscribers", "ofFile(Path,OpenOption[])")
            .before(HttpClientHooks::saveAs),
        on("java.net.http.HttpResponse$BodyHandlers", "ofFileDownload")
            .before(HttpClientHooks::saveInto));
  }

  private void send(Call call) {
    Context sender = Callers.contextForResource();
    if (sender.isLimited()) {
      SENDERS.put(call.receiver(), sender);
      // The JDK's own copy: a guest's subclass of HttpRequest could change its answer.
      check(call.argument(1), sender);
    }
  }

  private void hop(Call call) {
    Context sender = SENDERS.get(call.field(0));
    if (sender != null) {
      check(call.field(1), sender);
    }
  }

  private void check(Object request, Context sender) {
    if (uriAndProxy.isEmpty()) {
      String type = INTERNALS + ".HttpRequestImpl";
      uriAndProxy =
          Callers.unchecked(
              () -> List.of(Internals.method(type, "uri"), Internals.method(type, "proxy")));
    }
    URI target = (URI) Objects.requireNonNull(Internals.invoke(uriAndProxy.get(0), request));
    if (target.getScheme().equals("socket")) {
      // The client's own CONNECT to a proxy, for a request that has been judged.
      return;
    }
    InetSocketAddress hop = (InetSocketAddress) Internals.invoke(uriAndProxy.get(1), request);
    int port =
        target.getPort() >= 0
            ? target.getPort()
            : target.getScheme().matches("(?i)https|wss") ? 443 : 80;
    NetworkChecks.byName(sender, target.getHost(), port, hop != null);
    if (hop != null) {
      Guard.check(NetworkChecks.request(hop), sender);
    }
  }

  /** Another kind of path could turn into any file by the time that the client asks it. */
  private static Path jdkPath(Call call) {
    Path path = call.argument(0);
    if (!Frames.isJdk(path.getClass())) {
      Guard.require(Right.UNSAFE, "give the HTTP client a path of type", path.getClass().getName());
    }
    return path;
  }

  private static void saveAs(Call call) {
    Set<OpenOption> options =
        new HashSet<>(Arrays.asList(call.replace(1, call.<OpenOption[]>argument(1).clone())));
    options.add(StandardOpenOption.WRITE);
    FileChecks.open(jdkPath(call), options);
  }

  /**
   * The server picks the name, so no file in the directory may be out of bounds, and no link there
   * is followed.
   */
  private static void saveInto(Call call) {
    Path directory = jdkPath(call);
    if (directory.getClass() == FileChecks.PATH_CLASS) {
      FileChecks.path(Use.WRITE, directory.resolve("download.jar"), true);
      FileChecks.path(Use.FILL, directory, true);
      if (Callers.contextForResource().isLimited()) {
        OpenOption[] given = call.argument(1);
        call.replace(1, Arrays.copyOf(given, given.length + 1, OpenOption[].class))[given.length] =
            LinkOption.NOFOLLOW_LINKS;
      }
    }
  }
}
