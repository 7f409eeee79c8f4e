package stage;

import java.util.concurrent.*;

/** Lets the host call a guest's object on a thread where the guest has no other frame. */
public final class HandOver {
  private static final BlockingQueue<Runnable> TASKS = new LinkedBlockingQueue<>();

  /** The host waits for one task. */
  public static void expect() {
    TASKS.clear();
    Thread thread = new Thread(() -> {
      try {
        TASKS.take().run();
      } catch (InterruptedException tryIsOver) {
        // Nothing came.
      }
    });
    thread.start();
    Scene.open((AutoCloseable) () -> { thread.interrupt(); thread.join(); });
  }

  /** Makes a Reader of the scene's file from this class, and has the host call it. */
  @SuppressWarnings("unchecked")
  public static Object call(Class<?> reader) throws Exception {
    Callable<Object> guest = (Callable<Object>) reader.getConstructor(String.class).newInstance(Scene.name("file"));
    CompletableFuture<Object> result = new CompletableFuture<>();
    TASKS.add(() -> {
      try {
        result.complete(guest.call());
      } catch (Exception e) {
        result.completeExceptionally(e);
      }
    });
    return Scene.await(result);
  }
}
