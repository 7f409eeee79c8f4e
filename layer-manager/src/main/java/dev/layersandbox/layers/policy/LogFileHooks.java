package dev.layersandbox.layers.policy;

import static dev.layersandbox.layers.jvm.Hook.on;

import dev.layersandbox.layers.jvm.Call;
import dev.layersandbox.layers.jvm.Hook;
import dev.layersandbox.layers.jvm.WeakIdentityMap;
import java.io.File;
import java.nio.file.Path;
import java.util.List;

/**
 * A {@code FileHandler} rotates its files on whichever thread logs. So {@link Callers} drops that
 * thread's layers there, and the files are judged here, for the handler's maker.
 */
final class LogFileHooks {
  private static final String HANDLER = "java.util.logging.FileHandler";
  private static final WeakIdentityMap<Context> MAKERS = new WeakIdentityMap<>();

  private LogFileHooks() {}

  static List<Hook> table() {
    return List.of(
        on(HANDLER, "openFiles")
            .before(c -> MAKERS.put(c.receiver(), Callers.contextForResource())),
        on(HANDLER, "rotate").fields("files").before(LogFileHooks::rotate));
  }

  private static void rotate(Call call) {
    Context maker = MAKERS.get(call.receiver());
    for (File file : call.<File[]>field(0)) {
      Path path = FileChecks.toPath(file.getPath());
      if (maker != null && path != null) {
        Guard.check(new FileRequest(FileRequest.Use.WRITE, path, true), maker);
        Guard.check(new FileRequest(FileRequest.Use.MOVE, path, false), maker);
      }
    }
  }
}
