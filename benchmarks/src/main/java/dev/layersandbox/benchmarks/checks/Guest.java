package dev.layersandbox.benchmarks.checks;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Builds the code whose operations are timed, and the files around it. */
final class Guest {
  static final String JAR = "guest.jar";
  static final String TENANT_JAR = "tenant.jar";
  static final String PADDING = "padding";
  static final String DATA = "data";
  static final String JAVA_POLICY = "java.policy";
  static final int MANY = 1000;

  /** So many operations share one descent to the depth. */
  static final int BATCH = 100;

  private static final String WORKLOAD =
      """
      package guest;
      import java.io.*;
      import java.lang.reflect.Field;
      import java.net.*;
      import java.nio.ByteBuffer;
      import java.nio.channels.DatagramChannel;
      import java.nio.file.*;
      import java.util.concurrent.*;
      import java.util.function.ObjIntConsumer;
      public class Workload implements ObjIntConsumer<String> {
        private final String name;
        private final Path file, missing;
        private final SocketAddress receiver;
        private final DatagramChannel sender = DatagramChannel.open();
        private final ByteBuffer datagram = ByteBuffer.allocateDirect(1);
        private final Field secret = Workload.class.getDeclaredField("result");
        private final ExecutorService pool = Executors.newFixedThreadPool(1, worker -> {
          Thread thread = new Thread(worker);
          thread.setDaemon(true);
          return thread;
        });
        private final Runnable task = () -> {};
        private Object result;
        private int base;

        public Workload(Path data, SocketAddress receiver) throws Exception {
          this.file = data.resolve("file");
          this.missing = data.resolve("missing");
          this.name = file.toString();
          this.receiver = receiver;
        }

        public void accept(String operation, int depth) {
          if (base == 0) base = new Throwable().getStackTrace().length;
          try {
            descend(operation, depth - base - 2);
          } catch (Exception e) {
            throw new IllegalStateException(e);
          }
        }

        // Two classes by turns, as the frames of a real stack seldom repeat.
        void descend(String operation, int frames) throws Exception {
          if (frames > 1) Step.descend(this, operation, frames - 1);
          else switch (operation) { CASES }
        }

        static class Step {
          static void descend(Workload next, String operation, int frames) throws Exception {
            next.descend(operation, frames - 1);
          }
        }

        static void expect(boolean granted) {
          if (!granted) throw new IllegalStateException("the operation had the wrong result");
        }

        METHODS
      }
      """;
  private static final String TENANT =
      """
      package tenant;
      import java.util.function.ObjIntConsumer;
      public class Tenant implements ObjIntConsumer<String> {
        private final ObjIntConsumer<String> library;
        public Tenant(ObjIntConsumer<String> library) { this.library = library; }
        public void accept(String operation, int depth) { library.accept(operation, depth); }
      }
      """;
  private static final String PERMISSIONS =
      """
      grant codeBase "%s-" { permission java.security.AllPermission; };
      grant codeBase "%s" {
        permission java.io.FilePermission "%s/-", "read";
        permission java.net.SocketPermission "127.0.0.1:1024-", "connect";
        permission java.util.PropertyPermission "checks.granted", "read";
        permission java.lang.RuntimePermission "getenv.CHECKS_GRANTED";
        permission java.lang.RuntimePermission "createClassLoader";
        permission java.lang.reflect.ReflectPermission "suppressAccessChecks";
      };
      """;

  private Guest() {}

  static void build(Path work, Path hostCode) throws IOException {
    StringBuilder cases = new StringBuilder();
    StringBuilder methods = new StringBuilder();
    for (Operation operation : Operation.values()) {
      cases.append("case \"%1$s\" -> %1$s();%n".formatted(operation));
      methods.append(
          """
          void %s() throws Exception {
            for (int left = %d; left > 0; left--) { boolean last = left == 1; %s }
          }
          """
              .formatted(operation, BATCH, operation.statements));
    }
    Path jar =
        JarBuilder.of(WORKLOAD.replace("CASES", cases).replace("METHODS", methods))
            .javac("--release", "17")
            .writeTo(work.resolve(JAR));
    JarBuilder.of(TENANT).javac("--release", "17").writeTo(work.resolve(TENANT_JAR));
    Path padding = Files.createDirectory(work.resolve(PADDING));
    for (int i = 1; i < MANY; i++) {
      JarBuilder.of().file("resource" + i, "").writeTo(padding.resolve("padding" + i + ".jar"));
    }
    Path data = Files.createDirectory(work.resolve(DATA));
    Files.writeString(data.resolve("file"), "granted");
    Files.writeString(
        work.resolve(JAVA_POLICY), PERMISSIONS.formatted(hostCode.toUri(), jar.toUri(), data));
  }
}
