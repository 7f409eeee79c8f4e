package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** Whose rights are in force on a stack, and in the threads and loaders that it makes. */
class AttributionIT {
  @TempDir Path directory;

  @EachJdk
  void everyLayerOnTheStackMustAllowAndOnlyALibraryBorrows(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .library("return Rights.class.getMethod(\"own\", Callable.class).invoke(null, given);")
            .run(
                """
                standard();
                Probe probe = new Probe();
                show("host", readable());
                show("tenant", a.call(probe));
                show("library", lib.call(probe));
                show("tenant, library", a.call(() -> lib.call(probe)));
                show("library, tenant", lib.call(() -> b.call(probe)));
                show("both tenants", a.call(() -> b.call(probe)));
                Code stranger = tenant("stranger", reading("a"));
                show("library for a stranger", stranger.call(() -> lib.call(probe)));
                Code strict = library("strict", reading("lib"));
                Code wary = library("wary", Policy.builder().library().deny(reading("a").build()));
                Code unstated = library(LayerSpec.named("unstated"));
                Code wide = tenant("wide", reading(""), "strict", "wary", "unstated");
                show("no library", wide.call(() -> strict.call(probe)));
                show("library with a deny", wide.call(() -> wary.call(probe)));
                show("no policy", unstated.call(probe));
                show("no policy, called", wide.call(() -> unstated.call(probe)));
                Code all = tenant(LayerSpec.named("all").parents("wary").policy(Policy.all()));
                show("all, called by a tenant", a.call(() -> all.call(probe)));
                show("all, through a deny", all.call(() -> wary.call(probe)));

                show("own, library", a.call(() -> lib.own(probe)));
                show("own, tenant", a.call(() -> b.own(probe)));
                show("own, host", a.call(() -> Rights.own(probe)));
                show("own, calling back", lib.own(() -> a.call(probe)));
                show("own, by reflection", a.call(() -> lib.script(probe)));
                Callable<String> wrapped = a.call(() -> Rights.wrap((Callable<String>) probe));
                show("wrapped, run by the host", wrapped.call());
                show("wrapped, run by another", b.call(wrapped));
                show("wrapped runnable",
                    seenBy(p -> lib.start(b.call(() -> Rights.wrap((Runnable) p)))));
                show("after those", a.call(() -> {
                  outcome(() -> Rights.own(() -> { throw new IOException(); }));
                  return readable();
                }));
                """);

    assertThat(out)
        .isEqualTo(
            """
            host: a b host lib
            tenant: a
            library: lib
            tenant, library: a
            library, tenant: b
            both tenants: nothing
            library for a stranger: nothing
            no library: lib
            library with a deny: b host lib
            no policy: nothing
            no policy, called: a b host lib
            all, called by a tenant: a
            all, through a deny: b host lib
            own, library: lib
            own, tenant: b
            own, host: a b host lib
            own, calling back: a
            own, by reflection: a
            wrapped, run by the host: a
            wrapped, run by another: a
            wrapped runnable: b
            after those: a
            """);
  }

  @EachJdk
  void codeAndThreadsThatALayerMakesKeepItsRightsWhoeverRunsThem(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .library(
                "return null;",
                "public static class Shared { public static final String SEEN = readable(); }")
            .tenant(
                """
                Map<String, Callable<?>> made = new LinkedHashMap<>();
                Method method = Probe.class.getMethod("readable");
                made.put("reflection", () -> {
                  // Up to JDK 17, reflection switches to generated code after 15 calls.
                  for (int i = 0; i < 20; i++) method.invoke(null);
                  return method.invoke(null);
                });
                made.put("method reference", Probe::readable);
                made.put("bound method reference", new Probe()::call);
                MethodHandle handle = MethodHandles.publicLookup().unreflect(method);
                made.put("handle proxy",
                    MethodHandleProxies.asInterfaceInstance(Callable.class, handle));
                made.put("dynamic proxy", (Callable<?>) java.lang.reflect.Proxy.newProxyInstance(
                    null, new Class<?>[] {Callable.class}, (proxy, m, arguments) -> readable()));
                URL[] jar = {Guest.class.getProtectionDomain().getCodeSource().getLocation()};
                ClassLoader onlyApi = new ClassLoader(null) {
                  protected Class<?> findClass(String name) throws ClassNotFoundException {
                    if (!name.startsWith("api.")) throw new ClassNotFoundException(name);
                    return Guest.class.getClassLoader().loadClass(name);
                  }
                };
                made.put("own loader", (Callable<?>) new URLClassLoader("b/app", jar, onlyApi)
                    .loadClass("tenant.Guest$Loaded").getConstructor().newInstance());
                made.put("library's initialiser", () -> library.Guest.Shared.SEEN);
                made.put("thread", () -> seenBy(p -> new Thread(p).start()));
                made.put("timer", () -> seenBy(p -> new Timer(true).schedule(
                    new TimerTask() { public void run() { p.run(); } }, 0)));
                Runtime.getRuntime().addShutdownHook(new Thread((Runnable) given));
                return made;
                """,
                """
                public static class Loaded implements Callable<String> {
                  public String call() { return readable(); }
                }
                """)
            .run(
                """
                standard();
                Runnable hook = () -> show("shutdown hook", readable());
                for (Map.Entry<?, ?> made : ((Map<?, ?>) a.script(hook)).entrySet()) {
                  show((String) made.getKey(), outcome((Callable<?>) made.getValue()));
                }
                show("host's reflection", Probe.class.getMethod("readable").invoke(null));
                show("host's initialiser", a.call(() -> Late.SEEN));
                show("library's thread", seenBy(p -> a.call(() -> { lib.start(p); return 0; })));
                show("host's thread",
                    seenBy(p -> a.call(() -> { new Thread(p).start(); return 0; })));
                show("thread of a thread", seenBy(p -> a.start(() -> lib.start(p))));
                """,
                "static class Late { static final String SEEN = readable(); }");

    assertThat(out)
        .isEqualTo(
            """
            reflection: a
            method reference: a
            bound method reference: a
            handle proxy: a
            dynamic proxy: a
            own loader: a
            library's initialiser: lib
            thread: a
            timer: a
            host's reflection: a b host lib
            host's initialiser: a b host lib
            library's thread: lib
            host's thread: a b host lib
            thread of a thread: lib
            shutdown hook: a
            """);
  }

  @EachJdk(from = 21)
  void virtualThreadsBelongToTheirMakerAndNotToACarrier(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .tenant(
                """
                Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, given);
                return null;
                """)
            .run(
                """
                standard();
                for (Code code : List.of(a, b)) {
                  Probe probe = new Probe();
                  code.script((Runnable) () -> {
                    probe.run();
                    outcome(() -> { Thread.sleep(5); return 0; });
                    probe.run();
                  });
                  show("before and after parking", probe.next() + ", " + probe.next());
                }
                show("host's", seenBy(p ->
                    Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, p)));
                ExecutorService each = (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
                Callable<String> probe = new Probe();
                show("submitted", a.call(() -> each.submit(probe).get()));
                show("through a library", b.call(() -> lib.call(() -> each.submit(probe).get())));
                show("invokeAny", a.call(() -> each.invokeAny(List.of(probe))));
                show("submitted by the host", each.submit(probe).get());
                """);

    assertThat(out)
        .isEqualTo(
            """
            before and after parking: a, a
            before and after parking: b, b
            host's: a b host lib
            submitted: a
            through a library: b
            invokeAny: a
            submitted by the host: a b host lib
            """);
  }
}
