package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** A task has its submitter's rights, whichever thread runs it. */
class AttributionOfTasksIT {
  private static final String FUTURES =
      """
      standard();
      Probe probe = new Probe();
      Code host = new Code() {
        public <T> T call(Callable<T> action) throws Exception { return action.call(); }
        public <T> T own(Callable<T> action) { return null; }
        public void start(Runnable task) {}
        public Object script(Object given) { return null; }
      };
      ExecutorService pool = Executors.newSingleThreadExecutor();
      ForkJoinPool forkJoin = new ForkJoinPool(2);
      for (Code code : List.of(a, b, host)) {
        Map<String, Callable<?>> ways = new LinkedHashMap<>();
        ways.put("common pool", () -> seenBy(ForkJoinPool.commonPool()::execute));
        ways.put("fork-join pool", () -> seenBy(forkJoin::execute));
        ways.put("parallel stream", () -> IntStream.range(0, 64).parallel()
            .mapToObj(i -> readable()).distinct().collect(Collectors.joining("|")));
        ways.put("runAsync", () -> seenBy(CompletableFuture::runAsync));
        ways.put("supplyAsync", () -> CompletableFuture.supplyAsync(probe).get());
        ways.put("supplyAsync in a pool", () -> CompletableFuture.supplyAsync(probe, pool).get());
        ways.put("completeAsync", () -> new CompletableFuture<>().completeAsync(probe).get());
        ways.put("delayed", () ->
            seenBy(CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS)::execute));
        ways.put("timeout", () -> seenBy(p -> {
          CompletableFuture<Integer> late = new CompletableFuture<>();
          late.thenRun(p);
          late.completeOnTimeout(1, 1, TimeUnit.MILLISECONDS);
        }));
        Map<String, String> seen = new LinkedHashMap<>();
        ways.forEach((name, way) -> seen.put(name, outcome(() -> code.call(way))));

        for (Code completer : List.of(a, host)) {
          CompletableFuture<Integer> first = new CompletableFuture<>();
          CompletableFuture<Integer> second = new CompletableFuture<>();
          Map<String, CompletableFuture<String>> stages = code.call(() -> Map.of(
              "thenApply", first.thenApply(x -> readable()),
              "thenApplyAsync", first.thenApplyAsync(x -> readable()),
              "in a pool", first.thenApplyAsync(x -> readable(), pool),
              "chained", first.thenApplyAsync(x -> x).handle((x, e) -> readable()),
              "combined", first.thenCombine(second, (x, y) -> readable()),
              "either", first.applyToEither(second, x -> readable()),
              "composed", first.thenCompose(x -> CompletableFuture.supplyAsync(probe)),
              "allOf", CompletableFuture.allOf(first, second).thenApply(x -> readable())));
          completer.call(() -> first.complete(1) & second.complete(2));
          stages.forEach((name, stage) -> seen.put(name + (completer == a ? " by a" : ""), stage.join()));
        }
        // The ways that disagree with the stack are named.
        String own = code.call(probe);
        int count = seen.size();
        seen.values().removeIf(own::equals);
        show(own, count + " ways, wrong " + seen);
      }
      """;
  private static final String FUTURES_SEEN =
      """
      a: 25 ways, wrong {}
      b: 25 ways, wrong {}
      a b host lib: 25 ways, wrong {}
      """;

  @TempDir Path directory;

  @EachJdk
  void aPoolRunsEachTaskWithItsSubmittersRights(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .tenant(
                """
                // The factory's thread runs a task of the layer's choice in place of the worker.
                Executors.newCachedThreadPool(worker -> new Thread((Runnable) given)).execute(() -> {});
                return null;
                """)
            .run(
                """
                Callable<String> probe = new Probe();
                ExecutorService early = Executors.newSingleThreadExecutor();
                ScheduledExecutorService earlyClock = Executors.newScheduledThreadPool(1);
                ForkJoinPool earlyForkJoin = new ForkJoinPool(1);
                ExecutorService earlySubclass =
                    new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>()) {
                      protected void beforeExecute(Thread thread, Runnable task) {}
                    };
                Map<String, ExecutorService> pools = new LinkedHashMap<>();
                pools.put("early", early);
                pools.put("early, scheduled", earlyClock);
                pools.put("early, fork-join", earlyForkJoin);
                pools.put("early, subclass", earlySubclass);
                for (ExecutorService pool : pools.values()) pool.submit(probe).get();
                standard();
                pools.put("started by a tenant", Executors.newFixedThreadPool(1));
                for (String name : pools.keySet()) {
                  ExecutorService pool = pools.get(name);
                  show(name, String.join(", ",
                      a.call(() -> seenBy(pool::execute)),
                      b.call(() -> pool.submit(probe).get()),
                      pool.submit(probe).get(),
                      a.call(() -> lib.call(() -> pool.invokeAll(List.of(probe)).get(0).get())),
                      b.call(() -> pool.submit(() -> pool.submit(probe)).get()).get()));
                }

                ScheduledExecutorService clock = Executors.newScheduledThreadPool(1);
                show("scheduled", a.call(() -> clock.schedule(probe, 1, TimeUnit.MILLISECONDS).get()));
                Probe tick = new Probe();
                Future<?> ticking =
                    b.call(() -> clock.scheduleAtFixedRate(tick, 0, 2, TimeUnit.MILLISECONDS));
                show("between ticks", clock.submit(probe).get());
                show("periodic", tick.next() + ", " + tick.next() + ", " + tick.next());
                ticking.cancel(false);

                Probe around = new Probe();
                ExecutorService watched = Executors.newFixedThreadPool(1, worker -> {
                  Thread thread = new Thread(() -> { around.run(); worker.run(); });
                  thread.setUncaughtExceptionHandler((t, e) -> around.run());
                  return thread;
                });
                a.call(() -> { watched.execute(() -> { throw new IllegalStateException(); }); return 0; });
                show("host's code around a worker",
                    around.next() + ", " + around.next() + ", " + around.next());
                Probe instead = new Probe();
                a.script(instead);
                show("thread of a tenant's factory", instead.next());

                ThreadPoolExecutor full =
                    new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(1));
                Semaphore gate = new Semaphore(0);
                full.execute(gate::acquireUninterruptibly);
                Probe reused = new Probe();
                a.call(() -> { full.execute(reused); return 0; });
                show("rejected", outcome(() -> a.call(() -> { full.execute(reused); return 0; }))
                    .split(":")[0]);
                full.setRejectedExecutionHandler(new ThreadPoolExecutor.CallerRunsPolicy());
                show("caller runs", b.call(() -> seenBy(full::execute)));
                b.call(() -> { early.execute(reused); return 0; });
                show("also queued elsewhere", reused.next());
                full.remove(reused);
                b.call(() -> { full.execute(reused); return 0; });
                gate.release();
                show("once rejected and removed", reused.next());
                full.setRejectedExecutionHandler((task, pool) -> {
                  gate.release();
                  outcome(() -> pool.getQueue().offer(task, 30, TimeUnit.SECONDS));
                });
                CountDownLatch busy = new CountDownLatch(1);
                full.execute(() -> { busy.countDown(); gate.acquireUninterruptibly(); });
                busy.await();
                full.execute(() -> {});
                show("queued by the rejection handler", a.call(() -> seenBy(full::execute)));
                """);

    assertThat(out)
        .isEqualTo(
            """
            early: a, b, a b host lib, a, b
            early, scheduled: a, b, a b host lib, a, b
            early, fork-join: a, b, a b host lib, a, b
            early, subclass: a, b, a b host lib, a, b
            started by a tenant: a, b, a b host lib, a, b
            scheduled: a
            between ticks: a b host lib
            periodic: b, b, b
            host's code around a worker: a b host lib, a b host lib, a b host lib
            thread of a tenant's factory: a
            rejected: java.util.concurrent.RejectedExecutionException
            caller runs: b
            also queued elsewhere: b
            once rejected and removed: b
            queued by the rejection handler: a
            """);
  }

  /** Up to JDK 24, CompletableFuture then starts a thread for each task. */
  @EachJdk
  void stagesHaveTheirMakersRightsWithOneCommonWorker(Jdk jdk) {
    assertThat(withParallelism(jdk, 1).run(FUTURES)).isEqualTo(FUTURES_SEEN);
  }

  @EachJdk
  void stagesHaveTheirMakersRightsWithThreeCommonWorkers(Jdk jdk) {
    assertThat(withParallelism(jdk, 3).run(FUTURES)).isEqualTo(FUTURES_SEEN);
  }

  private TenantHost withParallelism(Jdk jdk, int workers) {
    return new TenantHost(jdk, directory)
        .option("-Djava.util.concurrent.ForkJoinPool.common.parallelism=" + workers);
  }

  @EachJdk(from = 11)
  void aSharedHttpClientJudgesEachRequestForItsSender(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .release(11)
            .library(
                """
                return java.net.http.HttpClient.newBuilder()
                    .proxy(java.net.http.HttpClient.Builder.NO_PROXY)
                    .followRedirects(java.net.http.HttpClient.Redirect.ALWAYS).build();
                """)
            .run(
                """
                int[] ports = new int[2];
                AtomicInteger served = new AtomicInteger();
                for (int i = 0; i < 2; i++) {
                  var server = com.sun.net.httpserver.HttpServer.create(
                      new InetSocketAddress("127.0.0.1", 0), 0);
                  server.createContext("/", exchange -> {
                    boolean away = exchange.getRequestURI().getPath().equals("/away");
                    served.addAndGet(away ? 0 : 1);
                    exchange.getResponseHeaders().add("Location", "http://127.0.0.1:" + ports[1] + "/");
                    exchange.sendResponseHeaders(away ? 302 : 200, 1);
                    exchange.getResponseBody().write('x');
                    exchange.close();
                  });
                  server.start();
                  ports[i] = server.getAddress().getPort();
                }
                lib = library(LayerSpec.named("lib"));
                a = tenant("a", reading("a").connect("127.0.0.1:" + ports[0]), "lib");
                b = tenant("b", reading("b").connect("127.0.0.1:" + ports[1]), "lib");
                var client = (java.net.http.HttpClient) a.call(() -> lib.script(null));
                for (String step : List.of("a 0/", "b 1/", "a 1/", "b 0/", "a 0/away", "b 1/away")) {
                  Code code = step.startsWith("a") ? a : b;
                  var request = java.net.http.HttpRequest.newBuilder(URI.create(
                      "http://127.0.0.1:" + ports[step.charAt(2) - '0'] + step.substring(3))).build();
                  java.net.http.HttpResponse.BodyHandler<String> handler = info ->
                      java.net.http.HttpResponse.BodySubscribers.mapping(
                          java.net.http.HttpResponse.BodySubscribers.ofByteArray(), x -> readable());
                  String sync = outcome(() -> code.call(() -> client.send(request, handler).body()));
                  String async = outcome(() -> code.call(() -> client.sendAsync(request, handler)
                      .thenApply(response -> readable())).get());
                  show(step, (sync.equals(async) ? sync : sync + " but " + async)
                      .replace(":" + ports[0], ":0").replace(":" + ports[1], ":1"));
                }
                show("served", served);
                """);

    assertThat(out)
        .isEqualTo(
            """
            a 0/: a
            b 1/: b
            a 1/: layer "a" may not connect to 127.0.0.1:1
            b 0/: layer "b" may not connect to 127.0.0.1:0
            a 0/away: layer "a" may not connect to 127.0.0.1:1
            b 1/away: b
            served: 6
            """);
  }
}
