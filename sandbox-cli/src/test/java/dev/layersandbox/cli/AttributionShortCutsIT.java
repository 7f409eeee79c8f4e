package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** A check reads as little of the stack as it can, and must decide as if it had read it all. */
class AttributionShortCutsIT {
  private static final String BELOW =
      """
      static <T> T below(int frames, Callable<T> action) throws Exception {
        return frames == 0 ? action.call() : below(frames - 1, action);
      }
      """;
  private static final String REFERENCE = "return (Callable<?>) ((Callable<?>) given)::call;";

  @TempDir Path directory;

  @EachJdk
  void aLayerCountsAtAnyDepthWhateverTheLastCheckNeeded(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .tenant(REFERENCE)
            .run(
                """
                standard();
                Field reader =
                    Class.forName("dev.layersandbox.layers.policy.Callers").getDeclaredField("stackClasses");
                reader.setAccessible(true);
                show("reads only classes", reader.get(null) != null);

                Probe probe = new Probe();
                Map<String, Set<Object>> seen = new LinkedHashMap<>();
                for (int n = 0; n < 1100; n += n < 70 || (n > 230 && n < 260) ? 1 : 40) {
                  int frames = n;
                  Callable<String> deep = () -> below(frames, probe);
                  Map<String, Callable<?>> ways = new LinkedHashMap<>();
                  ways.put("host", deep);
                  ways.put("hidden frame alone", (Callable<?>) a.script(deep));
                  ways.put("library", () -> b.call(() -> below(frames, () -> lib.call(probe))));
                  ways.put("two tenants", () -> a.call(() -> below(frames, () -> b.call(probe))));
                  ways.put("boundary", () -> a.call(() -> b.own(deep)));
                  for (String way : ways.keySet()) {
                    // After this, the thread expects a short walk and the host's rights.
                    Rights.own(probe);
                    seen.computeIfAbsent(way, w -> new HashSet<>()).add(ways.get(way).call());
                  }
                }
                seen.forEach(Probe::show);
                """,
                BELOW);

    assertThat(out)
        .isEqualTo(
            """
            reads only classes: true
            host: [a b host lib]
            hidden frame alone: [a]
            library: [b]
            two tenants: [nothing]
            boundary: [b]
            """);
  }

  @EachJdk
  void anInitialiserIsABoundaryOnlyWhileItIsOnTheStack(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .run(
                """
                a = tenant("a", reading("a"));
                show("one layer", a.call(() -> First.SEEN));
                b = tenant("b", reading("b"));
                show("two layers", a.call(() -> Second.SEEN));
                show("afterwards", a.call(Second::look));
                show("calling a layer", a.call(() -> Third.SEEN));
                show("its other methods, on another thread", a.call(() -> Leaking.SEEN));
                """,
                BELOW,
                """
                static class First { static final String SEEN = outcome(() -> below(50, new Probe())); }
                static class Second {
                  static final String SEEN = outcome(() -> below(300, Second::look));
                  static String look() { return readable(); }
                }
                static class Third { static final String SEEN = outcome(() -> b.call(new Probe())); }
                static class Leaking implements Callable<String> {
                  static final String SEEN = elsewhere(new Leaking());
                  public String call() { return readable(); }
                }
                static String elsewhere(Callable<String> half) {
                  FutureTask<String> task = new FutureTask<>(() -> b.call(half));
                  new Thread(task).start();
                  return outcome(task::get);
                }
                """);

    assertThat(out)
        .isEqualTo(
            """
            one layer: a b host lib
            two layers: a b host lib
            afterwards: a
            calling a layer: b
            its other methods, on another thread: b
            """);
  }

  @EachJdk
  void whatEveryLayerMayDoShrinksWithEachNewLayer(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .option("-Dhosts.key=value")
            .run(
                """
                ServerSocket server = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
                SocketAddress address = server.getLocalSocketAddress();
                String endpoint = "127.0.0.1:" + server.getLocalPort();
                a = tenant("a", reading("a").connect(endpoint).property("hosts.*").env("PATH"));
                File temp = a.call(() -> File.createTempFile("own", null));
                Callable<String> all = () -> String.join(", ",
                    readable(),
                    outcome(() -> { new FileInputStream(temp).close(); return "temp"; }),
                    outcome(() -> {
                      try (Socket socket = new Socket()) { socket.connect(address); }
                      return "connected";
                    }),
                    outcome(() -> new FileInputStream("tenant.jar").read() > 0 ? "jar" : ""),
                    System.getProperty("hosts.key"),
                    System.getenv("PATH") == null ? null : "variable")
                    .replaceAll("layer \\"(.)\\" may not [^,]*", "not $1");
                show("alone", a.call(all));
                b = library("b", reading("b"));
                for (int others = 0; others < 2; others++) {
                  show("first", a.call(all));
                  show("second", b.call(all));
                  show("host", all.call());
                  for (int i = 0; i < 5; i++) tenant("other" + others + i, reading(""));
                }
                """);

    assertThat(out)
        .isEqualTo(
            """
            alone: a, temp, connected, jar, value, variable
            first: a, temp, connected, jar, value, variable
            second: b, not b, not b, not b, null, null
            host: a b host lib, temp, connected, jar, value, variable
            first: a, temp, connected, jar, value, variable
            second: b, not b, not b, not b, null, null
            host: a b host lib, temp, connected, jar, value, variable
            """);
  }

  @EachJdk
  void aRetiredLayersCodeStillCountsWhenTheOthersAreGone(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .run(
                """
                a = tenant("a", reading("a"));
                b = tenant("b", reading("b"));
                List<Retirement> others = new ArrayList<>();
                for (int i = 0; i < 5; i++) tenant("other" + i, reading(""));
                for (int i = 0; i < 5; i++) others.add(manager.undeploy("other" + i));
                manager.undeploy("b");
                for (Retirement other : others) {
                  show("unloaded", other.awaitUnloaded(java.time.Duration.ofSeconds(60)));
                }
                others.clear();
                System.gc();
                Probe probe = new Probe();
                show("live", a.call(probe));
                show("retired", b.call(probe));
                show("live, called by the retired", b.call(() -> a.call(probe)));
                """);

    assertThat(out)
        .isEqualTo(
            "unloaded: true\n".repeat(5)
                + "live: a\nretired: b\nlive, called by the retired: nothing\n");
  }

  @EachJdk
  void aFinalizerHasItsLayersLimitsAfterAllElseOfTheLayerIsGone(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .tenant(
                "last = new Last((Runnable) given); return null;",
                """
                static Object last;
                static class Last {
                  final Runnable probe;
                  Last(Runnable probe) { this.probe = probe; }
                  @SuppressWarnings({"deprecation", "removal"})
                  protected void finalize() { probe.run(); new Last(probe); }
                }
                """)
            .run(
                """
                BlockingQueue<String> seen = new LinkedBlockingQueue<>();
                tenant("a", reading("a")).script((Runnable) () -> seen.add(readable()));
                manager.undeploy("a");
                for (int i = 0; i < 600 && seen.size() < 10; i++) {
                  System.gc();
                  Thread.sleep(50);
                }
                show("finalizer", new TreeSet<>(seen));
                """);

    assertThat(out).isEqualTo("finalizer: [a]\n");
  }

  @EachJdk
  void aDenialHoldsAmongManyGrants(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .run(
                """
                ServerSocket server = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
                Policy.Builder denied = reading("b").connect("127.0.0.0/30");
                Policy.Builder granted = reading("").connect("127.0.0.1");
                for (int i = 0; i < 20; i++) {
                  denied.read("absent" + i).connect("127.0.1." + i);
                  granted.read("unused" + i).connect("127.0.2." + i);
                }
                a = tenant("a", granted.deny(denied.build()));
                Callable<String> both = () -> readable() + ", " + outcome(() -> {
                  try (Socket socket = new Socket()) { socket.connect(server.getLocalSocketAddress()); }
                  return "connected";
                }).split(" to ")[0];
                show("denied", a.call(both));
                """);

    assertThat(out).isEqualTo("denied: a host lib, layer \"a\" may not connect\n");
  }
}
