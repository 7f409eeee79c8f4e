package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.cli.LeakRig.Act;
import dev.layersandbox.fixtures.JarBuilder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Retiring a layer leaves the host, its parents and its siblings as they were. */
class RetirementNeighboursIT {
  private static final String LIBRARY =
      """
      package library;
      import java.util.concurrent.*;
      public class Library {
        private static ExecutorService pool;
        public static synchronized ExecutorService pool() {
          return pool != null ? pool : (pool = Executors.newFixedThreadPool(1));
        }
        public static class Crypto extends java.security.Provider {
          public Crypto() { super("Shared", "1", ""); }
        }
      }
      """;

  private static final List<Act> ACTS =
      List.of(
          new Act(
              "settle",
              """
              String me = Main.class.getClassLoader().getName();
              ExecutorService own = Executors.newFixedThreadPool(1);
              Thread thread = new Thread(() -> sleep());
              thread.start();
              ServerSocket server = keep(new ServerSocket(0, 1, LOOPBACK));
              ObjectName name = new ObjectName("plugin:name=" + me);
              ManagementFactory.getPlatformMBeanServer().registerMBean(new Gauge(), name);
              Handler handler = new StreamHandler() {};
              Logger.getLogger("").addHandler(handler);
              Future<?> tick = scheduler.scheduleAtFixedRate(() -> {}, 1, 1, TimeUnit.HOURS);
              java.sql.Driver driver = stub(java.sql.Driver.class);
              java.sql.DriverManager.registerDriver(driver);
              Runtime.getRuntime().addShutdownHook(new Thread(() -> note += me));
              Security.addProvider(new library.Library.Crypto());
              ClassValue<Object> values = keep(new ClassValue<Object>() {
                protected Object computeValue(Class<?> type) { return new Bean(); }
              });
              Object value = values.get(String.class);
              LOCAL.set(new Bean());
              library.Library.pool().submit(() -> {}).get();
              keep((Callable<Object>) () -> List.of(
                  own.submit(() -> true).get(), thread.isAlive(), !server.isClosed(),
                  ManagementFactory.getPlatformMBeanServer().isRegistered(name),
                  List.of(Logger.getLogger("").getHandlers()).contains(handler), !tick.isDone(),
                  java.sql.DriverManager.drivers().anyMatch(each -> each == driver),
                  Security.getProvider("Shared") != null, values.get(String.class) == value,
                  LOCAL.get() != null,
                  library.Library.pool().submit(() ->
                      Thread.currentThread().getContextClassLoader().getName()).get()));
              """),
          new Act(
              "report", "System.out.println(((Callable<?>) KEPT.get(KEPT.size() - 1)).call());"),
          new Act(
              "borrow",
              """
              ExecutorService hosts = growing();
              kept.add(hosts);
              hosts.submit(() -> {}).get();
              keep(new AbstractExecutorService() {
                public void execute(Runnable task) { hosts.execute(task); }
                public void shutdown() { hosts.shutdown(); }
                public List<Runnable> shutdownNow() { return hosts.shutdownNow(); }
                public boolean isShutdown() { return false; }
                public boolean isTerminated() { return false; }
                public boolean awaitTermination(long time, TimeUnit unit) { return false; }
              });
              ((Runnable) kept.get(0)).run();
              timer.schedule(new TimerTask() { public void run() {} }, 3_600_000);
              Logger.getLogger("").addHandler(new StreamHandler(System.out, new SimpleFormatter()));
              """),
          new Act("korea", "Locale.setDefault(Locale.KOREA);"),
          new Act("italy", "Locale.setDefault(Locale.ITALY);"),
          new Act(
              "refused",
              "try { Locale.setDefault(Locale.ITALY); } catch (SecurityException expected) { }"),
          new Act(
              "claim-names",
              """
              String me = Main.class.getClassLoader().getName();
              Security.addProvider(new Provider("Own", "1", me) {});
              MBeanServer server = ManagementFactory.getPlatformMBeanServer();
              ObjectName name = new ObjectName("plugin:type=Gauge");
              if (server.isRegistered(name)) { server.unregisterMBean(name); }
              server.registerMBean(keep(new Gauge()), name);
              """),
          new Act(
              "misbehave",
              """
              new Thread(() -> sleep(), "rude") {
                public void interrupt() { super.interrupt(); throw new IllegalStateException("no"); }
              }.start();
              new ThreadPoolExecutor(1, 1, 1, TimeUnit.DAYS, new LinkedBlockingQueue<>()) {
                { keep(this); }
                public List<Runnable> shutdownNow() {
                  try { new File("escaped").createNewFile(); } catch (IOException | SecurityException denied) { }
                  note = "";
                  sleep();
                  return List.of();
                }
              };
              Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                try { Runtime.getRuntime().halt(7); } catch (SecurityException refused) { }
              }));
              Authenticator.setDefault(new Authenticator() {});
              """));

  private static final String HOST =
      """
      package host;
      IMPORTS
      import dev.layersandbox.layers.*;
      import dev.layersandbox.layers.Policy;
      public class Host {
        static final LayerManager manager = LayerManager.builder().share(api.Shared.class).build();

        static void deploy(String name, Policy policy, String act) throws Throwable {
          manager.deploy(LayerSpec.named(name).parents("library").classpath("plugin.jar")
              .policy(policy).build());
          run(name, act);
        }
        static void deploy(String name, String act) throws Throwable { deploy(name, Policy.all(), act); }
        static void run(String name, String act) throws Throwable {
          manager.service(name, Plugin.class).run(act);
        }
        static void retire(String name) {
          Retirement gone = manager.undeploy(name);
          if (!gone.awaitUnloaded(Duration.ofSeconds(20))) { show(gone.pins()); }
        }
        static void show(Object... values) { System.out.println(Arrays.asList(values)); }

        static void siblings() throws Throwable {
          deploy("one", "settle");
          deploy("two", "settle");
          retire("one");
          run("two", "report");
          show(note);
        }
        static void host() throws Throwable {
          Thread[] helper = new Thread[1];
          CountDownLatch rang = new CountDownLatch(1);
          kept.add((Runnable) () -> {
            helper[0] = new Thread(new FutureTask<>(() -> new CountDownLatch(1).await(1, TimeUnit.HOURS)));
            helper[0].start();
            hostLocal.set("mine");
            Authenticator.setDefault(new Authenticator() {});
          });
          deploy("borrower", "borrow");
          retire("borrower");
          timer.schedule(new TimerTask() { public void run() { rang.countDown(); } }, 1);
          show(((ExecutorService) kept.get(1)).submit(() -> true).get(), helper[0].isAlive(),
              rang.await(1, TimeUnit.MINUTES), hostLocal.get(), Authenticator.getDefault() != null);
        }
        static void defaults() throws Throwable {
          Locale.setDefault(Locale.UK);
          deploy("a", "korea");
          deploy("b", "italy");
          retire("a");
          Locale afterFirst = Locale.getDefault();
          retire("b");
          show(afterFirst, Locale.getDefault());

          deploy("a", "korea");
          deploy("b", Policy.none(), "refused");
          retire("a");
          show(Locale.getDefault());
          retire("b");

          deploy("a", "korea");
          Locale.setDefault(Locale.CANADA);
          retire("a");
          show(Locale.getDefault());
        }
        static void successor() throws Throwable {
          deploy("old", "claim-names");
          deploy("new", "claim-names");
          retire("old");
          show(Security.getProvider("Own").getInfo(), ManagementFactory.getPlatformMBeanServer()
              .isRegistered(new ObjectName("plugin:type=Gauge")));
        }
        static void faults() throws Throwable {
          note = "not asked";
          deploy("rude", Policy.builder().jvm().exit().build(), "misbehave");
          retire("rude");
          show(note.isEmpty(), new File("escaped").exists(), Authenticator.getDefault());
        }
        public static void main(String[] args) throws Throwable {
          try {
            start();
            manager.deploy(LayerSpec.named("library").classpath("library.jar").policy(Policy.all()).build());
            for (String scene : args) { Host.class.getDeclaredMethod(scene).invoke(null); }
          } catch (Throwable e) {
            e.printStackTrace(System.out);
          }
          System.exit(0);
        }
      }
      """;

  private static final String IDLE =
      """
      package host;
      import dev.layersandbox.layers.*;
      public class Idle {
        public static void main(String[] args) {
          try (LayerManager manager = LayerManager.builder().build()) {
            manager.deploy(LayerSpec.named("idle").classpath("library.jar").policy(Policy.all()).build());
            System.out.println(manager.undeploy("idle").awaitUnloaded(java.time.Duration.ofSeconds(20)));
          }
        }
      }
      """;

  @TempDir static Path directory;

  @BeforeAll
  static void build() {
    Path host =
        LeakRig.host(HOST.replace("IMPORTS", LeakRig.IMPORTS), IDLE)
            .writeTo(directory.resolve("host.jar"));
    Path library = JarBuilder.of(LIBRARY).writeTo(directory.resolve("library.jar"));
    LeakRig.plugin(host, ACTS).against(library).writeTo(directory.resolve("plugin.jar"));
  }

  @EachJdk
  void whatOthersOwnSurvives(Jdk jdk) {
    Shell.Result result = run(jdk, "host.Host", "siblings", "host", "defaults", "successor");

    assertThat(result.lines())
        .containsExactly(
            "[true, true, true, true, true, true, true, true, true, true, library/app]",
            "[one/app]",
            "[true, true, true, mine, true]",
            "[it_IT, en_GB]",
            "[en_GB]",
            "[en_CA]",
            "[new/app, true]");
    assertThat(result.err()).doesNotContain("retiring layer");
  }

  @EachJdk(from = 17)
  void codeThatThrowsHangsOrExitsStopsNothingAndKeepsItsLimits(Jdk jdk) {
    Shell.Result result = run(jdk, "host.Host", "faults");

    assertThat(result.success()).isEqualTo("[true, false, null]\n");
    assertThat(result.err())
        .contains("retiring layer \"rude\": gave up waiting to shut down an executor")
        .contains("could not interrupt a thread: java.lang.IllegalStateException: no");
  }

  @EachJdk
  void jvmWithoutTheOptionalModulesRetiresLayers(Jdk jdk) {
    Shell.Result result = run(jdk, "--limit-modules", "java.instrument", "host.Idle");

    assertThat(result).isEqualTo(new Shell.Result(0, "true\n", ""));
  }

  @EachJdk
  void retirementInitialisesNoSubsystem(Jdk jdk) {
    List<String> initialised =
        run(jdk, "-Xlog:class+init=info", "host.Idle").lines().stream()
            .filter(line -> line.contains("Initializing '"))
            .toList();

    assertThat(initialised)
        .anyMatch(line -> line.contains("'dev/layersandbox/layers/retire/JdkCaches'"))
        .noneMatch(line -> line.matches(".*'(sun/awt|java/(awt|beans|sql|rmi)|javax/imageio)/.*"));
  }

  private static Shell.Result run(Jdk jdk, String... arguments) {
    return new Shell(jdk, directory).host(true, "host.jar", List.of(arguments));
  }
}
