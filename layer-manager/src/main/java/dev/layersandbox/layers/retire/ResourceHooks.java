package dev.layersandbox.layers.retire;

import static dev.layersandbox.layers.jvm.Hook.on;
import static dev.layersandbox.layers.retire.Recording.owned;
import static dev.layersandbox.layers.retire.Recording.quietly;
import static dev.layersandbox.layers.retire.Recording.record;

import dev.layersandbox.layers.jvm.Call;
import dev.layersandbox.layers.jvm.Hook;
import dev.layersandbox.layers.retire.Ledger.Kind;
import dev.layersandbox.layers.retire.Ledger.Step;
import java.io.File;
import java.nio.channels.AsynchronousChannelGroup;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Records what holds a port, a lock or a file for a layer. */
final class ResourceHooks {
  private static final String[] SOCKETS = {
    "java.net.Socket",
    "java.net.ServerSocket",
    "java.net.DatagramSocket",
    "java.net.MulticastSocket",
    "java.nio.channels.",
    "sun.nio.ch.",
    "javax.net.",
    "sun.security.ssl."
  };
  private static final String[] FILES = {"java.nio.file.", "sun.nio.fs."};
  private static final String FILE_HANDLER = "java.util.logging.FileHandler";
  private static final String DELETE_ON_EXIT = "java.io.DeleteOnExitHook";

  private static final Kind CLOSEABLE =
      new Kind(
          Step.RESOURCES,
          "close a socket, a channel or a watch service",
          (owner, parts) -> ((AutoCloseable) parts[0]).close());

  private static final Kind CHANNEL_GROUP =
      new Kind(
          Step.WORK,
          "shut down a channel group",
          (owner, parts) -> ((AsynchronousChannelGroup) parts[0]).shutdownNow());

  private static final Kind HTTP_SERVER =
      new Kind(
          Step.WORK, "stop an HTTP server", (owner, parts) -> Internals.run(parts[0], "stop", 0));

  // These three outlast the layer's activity, since its children may still use them.
  private static final Kind FILE_SYSTEM =
      new Kind(
          Step.REGISTRATIONS,
          "close a file system",
          (owner, parts) -> ((AutoCloseable) parts[0]).close());

  private static final Kind LOG_FILE =
      new Kind(
          Step.REGISTRATIONS,
          "close a log file",
          (owner, parts) -> Internals.run(parts[0], "close"));

  private static final Kind DOOMED_FILE =
      new Kind(
          Step.REGISTRATIONS,
          "delete a file that was marked for deletion on exit",
          (owner, parts) -> delete((String) parts[0], owner));

  /** The files that one layer, and nobody else, wants deleted on exit. */
  private static final Map<String, Ledger> DOOMED = new ConcurrentHashMap<>();

  private ResourceHooks() {}

  static List<Hook> table() {
    return List.of(
        // Before, so that an attempt that hangs can be ended too.
        on("java.net.Socket", "connect(SocketAddress,int)").before(socket(Call::receiver)),
        on("java.net.ServerSocket", "bind(SocketAddress,int)").after(socket(Call::receiver)),
        on("java.net.ServerSocket", "implAccept(Socket)").after(socket(c -> c.argument(0))),
        on("java.net.DatagramSocket", "bind").until(14).after(socket(Call::receiver)),
        on("java.nio.channels.spi.AbstractSelectableChannel", "<init>")
            .after(socket(Call::receiver)),
        on("java.nio.channels.spi.AbstractSelector", "<init>").after(socket(Call::receiver)),
        on("java.nio.channels.AsynchronousSocketChannel", "<init>").after(socket(Call::receiver)),
        on("java.nio.channels.AsynchronousServerSocketChannel", "<init>")
            .after(socket(Call::receiver)),
        on("sun.nio.ch.FileLockImpl", "<init>").after(socket(c -> c.argument(0))),
        on(
                "java.nio.channels.AsynchronousChannelGroup",
                "withFixedThreadPool withCachedThreadPool withThreadPool")
            .after(quietly(ResourceHooks::madeGroup)),
        on("com.sun.net.httpserver.HttpServer", "create(InetSocketAddress,int)")
            .after(owned(HTTP_SERVER, Call::result, "com.sun.net.httpserver.")),
        on("com.sun.net.httpserver.HttpsServer", "create(InetSocketAddress,int)")
            .after(owned(HTTP_SERVER, Call::result, "com.sun.net.httpserver.")),
        on("sun.nio.fs.AbstractWatchService", "<init>")
            .after(owned(CLOSEABLE, Call::receiver, FILES)),
        on("java.nio.file.FileSystems", "newFileSystem")
            .after(owned(FILE_SYSTEM, Call::result, FILES)),
        on(FILE_HANDLER, "openFiles").after(owned(LOG_FILE, Call::receiver, FILE_HANDLER)),
        on(DELETE_ON_EXIT, "add").before(quietly(c -> doom(c.argument(0)))));
  }

  private static Consumer<Call> socket(Function<Call, @Nullable Object> subject) {
    return owned(CLOSEABLE, subject, SOCKETS);
  }

  /** A group shuts its executor down with it, so one on someone else's executor is left. */
  private static void madeGroup(Call call) {
    Ledger owner = Owners.of(null, SOCKETS);
    Object executor = call.argument(0);
    if (executor instanceof Integer || ExecutorHooks.ownerOf(executor) == owner) {
      record(owner, CHANNEL_GROUP, call.<Object>result());
    }
  }

  private static void doom(String path) {
    Ledger owner = Owners.of(null, "java.io.File", DELETE_ON_EXIT);
    Object marked = Internals.optional(Internals.type(DELETE_ON_EXIT), "files");
    if (owner != null && !owner.closed && marked != null && !((Set<?>) marked).contains(path)) {
      DOOMED.put(path, owner);
      owner.record(DOOMED_FILE, path);
    } else if (DOOMED.get(path) != owner) {
      DOOMED.remove(path);
    }
  }

  private static void delete(String path, Ledger owner) {
    // A directory that is not empty stays for the JVM's own attempt.
    if (DOOMED.remove(path, owner) && (new File(path).delete() || !new File(path).exists())) {
      Class<?> hook = Internals.type(DELETE_ON_EXIT);
      synchronized (hook) {
        Object marked = Internals.optional(hook, "files");
        if (marked != null) {
          ((Set<?>) marked).remove(path);
        }
      }
    }
  }
}
