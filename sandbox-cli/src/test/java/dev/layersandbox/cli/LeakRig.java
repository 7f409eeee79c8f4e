package dev.layersandbox.cli;

import dev.layersandbox.fixtures.JarBuilder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** The host's shared API and the plugin's helpers, for the tests of what retirement undoes. */
final class LeakRig {
  static final String IMPORTS =
      """
      import static api.Shared.*;
      import java.io.*;
      import java.lang.management.*;
      import java.net.*;
      import java.nio.channels.*;
      import java.nio.file.*;
      import java.security.*;
      import java.time.Duration;
      import java.util.*;
      import java.util.concurrent.*;
      import java.util.logging.*;
      import javax.management.*;
      import javax.net.ssl.*;
      """;

  static final String SHARED =
      """
      package api;
      import java.io.*;
      import java.lang.invoke.*;
      import java.net.*;
      import java.nio.file.*;
      import java.util.*;
      import java.util.concurrent.*;
      public class Shared {
        public interface Plugin { void run(String name) throws Throwable; }

        public static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
        public static final ExecutorService pool = Executors.newFixedThreadPool(1);
        public static final ScheduledThreadPoolExecutor scheduler = new ScheduledThreadPoolExecutor(1);
        public static final Timer timer = new Timer();
        public static final ThreadGroup otherGroup = new ThreadGroup("other");
        public static final ThreadLocal<Object> hostLocal = new ThreadLocal<>();
        public static final List<Object> kept = new CopyOnWriteArrayList<>();
        public static ExecutorService virtualPool;
        public static MethodHandle hostHandle;
        public static ServerSocket silentServer;
        public static volatile String note = "";
        public static volatile int port;
        public static volatile boolean released;

        public static void start() throws Exception {
          pool.submit(() -> {}).get();
          scheduler.prestartCoreThread();
          silentServer = new ServerSocket(0, 9, LOOPBACK);
          hostHandle = MethodHandles.lookup().findStatic(
              String.class, "valueOf", MethodType.methodType(String.class, Object.class));
          if (Runtime.version().major() >= 21) {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            virtualPool = Executors.newFixedThreadPool(1, (ThreadFactory)
                Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder));
          }
        }
        /** The host's pools, whose threads start during the plugin's call. */
        public static ExecutorService growing() { return Executors.newFixedThreadPool(1); }
        public static ExecutorService growingClean() {
          return Executors.newFixedThreadPool(1, task -> {
            Thread thread = new Thread(task);
            thread.setContextClassLoader(Shared.class.getClassLoader());
            return thread;
          });
        }
        public static int id(Object object) { return System.identityHashCode(object); }
        public static long threadsNamed(String name) {
          return Thread.getAllStackTraces().keySet().stream()
              .filter(thread -> thread.getName().equals(name)).count();
        }
        public static boolean isPortFree() {
          try (ServerSocket probe = new ServerSocket(port, 1, LOOPBACK)) {
            return true;
          } catch (IOException taken) {
            return false;
          }
        }
        public static int openFiles(String name) {
          int count = 0;
          for (File link : new File("/proc/self/fd").listFiles()) {
            try {
              count += Files.readSymbolicLink(link.toPath()).toString().contains(name) ? 1 : 0;
            } catch (IOException closedMeanwhile) {
            }
          }
          return count;
        }
      }
      """;

  private static final String PLUGIN =
      """
      package plugin;
      IMPORTS
      public class Main implements api.Shared.Plugin {
        static final ThreadLocal<Object> LOCAL = new ThreadLocal<>();
        static final ThreadLocal<Object> INHERITED = new InheritableThreadLocal<>();
        static final List<Object> KEPT = new ArrayList<>();

        public void run(String name) throws Throwable {
          ((api.Shared.Plugin) Class.forName("plugin.Main$" + name.replace('-', '_'))
              .getConstructor().newInstance()).run(name);
        }
        static <T> T keep(T object) { KEPT.add(object); return object; }
        static void sleep() { sleep(Long.MAX_VALUE); }
        static void sleep(long millis) {
          try { Thread.sleep(millis); } catch (InterruptedException stop) { }
        }
        static <T> T stub(Class<T> type) {
          return type.cast(java.lang.reflect.Proxy.newProxyInstance(
              Main.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> null));
        }
        public static class Dice extends SecureRandomSpi {
          protected void engineSetSeed(byte[] seed) { }
          protected void engineNextBytes(byte[] bytes) { }
          protected byte[] engineGenerateSeed(int size) { return new byte[size]; }
        }
        public interface GaugeMBean extends java.rmi.Remote { int getSize() throws IOException; }
        public static class Gauge implements GaugeMBean { public int getSize() { return 1; } }
        CASES
      }
      """
          .replace("IMPORTS", IMPORTS);

  private static final String BEAN =
      "package plugin; public class Bean implements java.io.Serializable {"
          + " public int getSize() { return 1; } }";

  private static final String MESSAGES =
      "package plugin; public class Messages extends java.util.ListResourceBundle {"
          + " protected Object[][] getContents() { return new Object[][] {{\"key\", \"text\"}}; } }";

  private static final String SPAWNER =
      """
      package plugin;
      public class Spawner implements Runnable {
        public void run() {
          new Thread(new java.util.concurrent.FutureTask<>(() -> { Thread.sleep(3_600_000); return 1; }),
              "spawned").start();
        }
      }
      """;

  private LeakRig() {}

  /** What the plugin does when it is called with a name. */
  record Act(String name, String statements) {
    String source() {
      return "public static class %s implements api.Shared.Plugin { public void run(String act) throws Throwable { %s } }\n"
          .formatted(name.replace('-', '_'), statements);
    }
  }

  /** Compiles against the test's own JDK, so that an act may use what Java 9 lacks. */
  static JarBuilder host(String... sources) {
    String[] all = Arrays.copyOf(sources, sources.length + 1);
    all[sources.length] = SHARED;
    return JarBuilder.of(all).javac("-source", "9", "-target", "9").against(Shell.libraries());
  }

  static JarBuilder plugin(Path host, List<Act> acts) {
    String cases = String.join("", acts.stream().map(Act::source).toList());
    return JarBuilder.of(PLUGIN.replace("CASES", cases), BEAN, MESSAGES, SPAWNER)
        .javac("-source", "9", "-target", "9")
        .against(host)
        .file("plugin/texts.properties", "key=text")
        .file("META-INF/services/api.Shared$Plugin", "plugin.Main");
  }
}
