package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import dev.layersandbox.fixtures.RealJars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code Retirement.pins()} says about holders that no retirement may remove. */
class PinsIT {
  private static final String PLUGIN =
      """
      if (given instanceof Function) return ((Function) given).apply(new Bean());
      switch ((String) given) {
        case "exception": return new RuntimeException();
        case "blocker": return (Consumer<CountDownLatch[]>) Plugin::block;
        case "made": return new java.net.URLClassLoader(new java.net.URL[0], Bean.class.getClassLoader());
        case "isolated":
          Object inner = new java.net.URLClassLoader(
                  new java.net.URL[] {Paths.get("plugin.jar").toUri().toURL()}, null)
              .loadClass("plugin.Plugin").newInstance();
          inner.getClass().getField("outer").set(null, this);
          return inner;
        case "controller":
          ModuleLayer boot = ModuleLayer.boot();
          return ModuleLayer.defineModulesWithOneLoader(
              boot.configuration().resolve(java.lang.module.ModuleFinder.of(Paths.get("gson.jar")),
                  java.lang.module.ModuleFinder.of(), Set.of("com.google.gson")),
              List.of(boot), Bean.class.getClassLoader());
        case "trapped": return new Bean() {
          public int hashCode() { System.out.println("called"); return 0; }
          public String toString() { System.out.println("called"); return ""; }
        };
        default: return new Bean();
      }
      """;
  private static final String MEMBERS =
      """
      public static Object outer;
      public static class Bean { int size; }
      static void block(CountDownLatch[] latches) {
        latches[0].countDown();
        while (latches[1].getCount() > 0) {
          try { latches[1].await(); } catch (InterruptedException ignored) {}
        }
      }
      """;
  private static final String SCENES =
      """
      static final Map<String, List<Object>> ITEMS = new HashMap<>();
      static final ThreadLocal<Object> LOCAL = new ThreadLocal<>();
      static Object kept, other;
      static class Service { Object listener; final Object[] recent = new Object[2]; }
      static class Lazy { static { System.out.println("initialised"); } static Object field; }
      static class Partial { static Object field; static optional.Absent absent; }
      interface Scene { void play() throws Exception; }

      static Layer p() { return manager.layer("p").get(); }
      static void scene(String name, Scene scene) throws Exception {
        deploy(layer("p", "plugin.jar"));
        scene.play();
        report(name, manager.undeploy("p"));
      }
      static void report(String name, Retirement gone) {
        System.out.println("# " + name);
        gone.pins().forEach(pin -> System.out.println(
            (pin.isSoft() ? "soft " : "") + pin.layer() + ": " + pin.holder()));
        kept = other = null;
        ITEMS.clear();
        last = gone;
      }
      static Retirement last;
      static CountDownLatch block(ThreadFactory threads) throws Exception {
        CountDownLatch[] latches = {new CountDownLatch(1), new CountDownLatch(1)};
        Consumer<CountDownLatch[]> blocker = (Consumer<CountDownLatch[]>) call("p", "blocker");
        threads.newThread(() -> blocker.accept(latches)).start();
        latches[0].await();
        return latches[1];
      }
      static void threads() throws Exception {
        deploy(layer("p", "plugin.jar"));
        CountDownLatch old = block(task -> new Thread(task, "worker-1"));
        Retirement gone = manager.replace(layer("p", "plugin.jar").build()).retirement();
        CountDownLatch successor = block(task -> {
          Thread thread = new Thread(task, "worker-2");
          thread.setContextClassLoader(p().classLoader());
          return thread;
        });
        report("running", gone);
        old.countDown();
        successor.countDown();
        manager.undeploy("p");

        deploy(layer("p", "plugin.jar"));
        kept = p().classLoader();
        gone = manager.undeploy("p");
        Thread.currentThread().setContextClassLoader((ClassLoader) kept);
        kept = null;
        report("context loader", gone);
        Thread.currentThread().setContextClassLoader(Host.class.getClassLoader());
      }
      static void fields() throws Exception {
        Class.forName("host.Host$Lazy", false, Host.class.getClassLoader());
        scene("nothing", () -> call("p", "bean"));
        scene("collection", () -> {
          for (int i = 0; i < 1000; i++) ITEMS.put("k" + i, List.of(call("p", "bean")));
        });
        show("unloaded once it is dropped", last.awaitUnloaded(Duration.ofMinutes(1)));
        scene("two holders", () -> {
          Service service = new Service();
          service.listener = call("p", "bean");
          service.recent[1] = call("p", "made");
          kept = service;
        });
        scene("weak", () -> kept = new WeakHashMap<>(Map.of(call("p", "bean"), "")));
        scene("soft", () -> kept = new java.lang.ref.SoftReference<>(call("p", "bean")));
        scene("exception", () -> kept = call("p", "exception"));
        scene("its own loader", () -> kept = call("p", "isolated"));
        scene("no call", () -> kept = call("p", "trapped"));
        scene("service loader", () -> kept = ServiceLoader.load(Function.class, p().classLoader()));
        scene("module", () -> kept = p().classLoader().getUnnamedModule());
        scene("cleaner", () -> java.lang.ref.Cleaner.create()
            .register(kept = new Object(), call("p", "bean")::hashCode));

        deploy(layer("p", "plugin.jar"));
        kept = call("p", "bean");
        Retirement gone = manager.undeploy("p");
        LOCAL.set(kept);
        kept = null;
        report("thread local", gone);
        LOCAL.remove();

        deploy(layer("json", "gson.jar", "cache.jar"));
        deploy(layer("p", "plugin.jar").parents("json"));
        call("p", manager.layer("json").get().services(Function.class).get(0));
        report("parent's cache", manager.undeploy("p"));
        manager.undeploy("json");
        report("parent's cache, retired too", last);

        deploy(layer("p", "plugin.jar"));
        deploy(layer("child", "cache.jar").parents("p"));
        kept = manager.layer("child").get().classLoader();
        manager.undeploy("child");
        report("descendant", manager.undeploy("p"));

        deploy(layer("p", "plugin.jar"));
        Object local = call("p", "bean");
        report("local variable", manager.undeploy("p"));
        java.lang.ref.Reference.reachabilityFence(local);
      }
      static void layers() throws Exception {
        deploy(layer("p").modules("gson.jar"));
        kept = p().moduleLayer();
        report("module layer", manager.undeploy("p"));
        show("unloaded once it is dropped", last.awaitUnloaded(Duration.ofMinutes(1)));
        scene("controller", () -> kept = call("p", "controller"));
        show("unloaded once it is dropped", last.awaitUnloaded(Duration.ofMinutes(1)));

        deploy(layer("p", "plugin.jar"));
        deploy(layer("child", "cache.jar").parents("p"));
        deploy(layer("grandchild", "cache.jar").parents("child"));
        kept = manager.layer("grandchild").get().classLoader();
        manager.undeploy("grandchild");
        manager.undeploy("child");
        report("grandchild", manager.undeploy("p"));
        show("unloaded once it is dropped", last.awaitUnloaded(Duration.ofMinutes(1)));
      }
      static void neighbour() throws Exception {
        scene("neighbour", () -> {
          java.lang.ref.Cleaner cleaner = java.lang.ref.Cleaner.create();
          cleaner.register(other = new Object(), call("p", "bean")::hashCode);
          Service unrelated = new Service();
          unrelated.listener = cleaner.register(unrelated, () -> {});
          kept = unrelated;
        });
      }
      static void virtual() throws Exception {
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        scene("virtual", () -> block((ThreadFactory)
            Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder)));
      }
      static void partial() throws Exception {
        scene("partial", () -> Partial.field = call("p", "bean"));
      }
      static void unheld() throws Exception {
        scene("unheld", () -> call("p", "bean"));
      }
      static void crowded() throws Exception {
        scene("crowded", () -> {
          kept = call("p", "bean");
          for (int i = 0; i < 1_000_000; i++) other = new Object[] {other};
        });
      }
      static void guest() throws Exception {
        deploy(layer("p", "plugin.jar"));
        kept = call("p", "bean");
        Retirement gone = manager.undeploy("p");
        deploy(layer("limited", "plugin.jar").policy(Policy.none()));
        show("guest", call("limited", (Function<Object, Object>) bean -> gone.pins()));
        show("host", gone.pins().size());
      }
      """;
  private static final String THREADS =
      """
      # running
      p: thread "worker-1" is still running plugin.Plugin.block(Plugin.java:LINE)
        fix  make it end when it is interrupted, or in the close() of a service
      AGENT# context loader
      p: thread "main" has the loader p/app as its context loader
        fix  end the thread, or give it the host's context class loader
      AGENT""";
  private static final String FIELDS =
      """
      # nothing
      # collection
      p: static field host.Host.ITEMS (a HashMap) holds a plugin.Plugin$Bean
        fix  remove it from there when the layer is undeployed
      unloaded once it is dropped: true
      # two holders
      p: static field host.Host.kept (a Host$Service) holds a plugin.Plugin$Bean
        through  Host$Service.listener
        fix      remove it from there when the layer is undeployed
      p: static field host.Host.kept (a Host$Service) holds a java.net.URLClassLoader
        through  Host$Service.recent
        fix      remove it from there when the layer is undeployed
      # weak
      # soft
      soft p: static field host.Host.kept (a SoftReference) softly holds a plugin.Plugin$Bean
        fix  none is needed: the JVM lets go of it when memory runs short
      # exception
      p: static field host.Host.kept holds a java.lang.RuntimeException, whose stack trace has the class plugin.Plugin
        fix  keep an exception's text, not the exception
      # its own loader
      p: static field host.Host.kept holds a plugin.Plugin
        fix  remove it from there when the layer is undeployed
      # no call
      p: static field host.Host.kept holds a plugin.Plugin$1
        fix  remove it from there when the layer is undeployed
      # service loader
      p: static field host.Host.kept holds a java.util.ServiceLoader, which refers to the loader p/app
        fix  remove it from there when the layer is undeployed
      # module
      p: static field host.Host.kept holds an unnamed module
        fix  remove it from there when the layer is undeployed
      # cleaner
      p: the action of a Cleaner holds a plugin.Plugin$Bean
        through  a lambda of host.Host
        fix      clean it when the layer closes: it waits for an object that is still reachable
      # thread local
      p: thread "main" has a thread local that holds a plugin.Plugin$Bean
        fix  call remove() on it before the thread leaves the layer, or end the thread
      # parent's cache
      p: static field json.Plugin.GSON of layer "json" (a Gson) holds the class plugin.Plugin$Bean
        through  Gson.typeTokenCache > TypeToken.rawType
        fix      remove it from there when the layer is undeployed
      # parent's cache, retired too
      # descendant
      p: static field host.Host.kept holds the loader child/app
        fix   remove it from there when the layer is undeployed
        note  that is of layer "child", a descendant of this one
      # local variable
      p: no field and no thread holds it
        so   a local variable of a running method does, or native code
        fix  use the layer's objects in a method that returns before you wait
      """;

  @TempDir static Path directory;

  @BeforeAll
  static void build() throws IOException {
    Path gson =
        Files.copy(
            RealJars.only("com.google.code.gson:gson:2.11.0"), directory.resolve("gson.jar"));
    PluginHost.plugin("plugin", PLUGIN, MEMBERS).writeTo(directory.resolve("plugin.jar"));
    PluginHost.plugin(
            "json",
            "return GSON.toJson(given);",
            "static final com.google.gson.Gson GSON = new com.google.gson.Gson();")
        .against(gson)
        .writeTo(directory.resolve("cache.jar"));
    Path absent =
        JarBuilder.of("package optional; public class Absent {}")
            .writeTo(directory.resolve("absent.jar"));
    PluginHost.host(
            "for (String scene : args) Host.class.getDeclaredMethod(scene).invoke(null);", SCENES)
        .against(absent)
        .writeTo(directory.resolve("host.jar"));
  }

  @EachJdk
  void eachHolderIsNamedOnceWithItsRemedy(Jdk jdk) {
    assertThat(run(jdk, PluginHost.agent(jdk), "threads", "fields"))
        .isEqualTo(THREADS.replace("AGENT", "") + FIELDS);
  }

  @EachJdk
  void moduleLayersControllersAndGrandchildrenHoldALayerUntilTheyAreDropped(Jdk jdk) {
    assertThat(run(jdk, PluginHost.agent(jdk), "layers"))
        .containsSubsequence(
            "# module layer\np: static field host.Host.kept holds a java.lang.ModuleLayer, which",
            "unloaded once it is dropped: true\n# controller\n",
            "p: static field host.Host.kept holds a java.lang.ModuleLayer$Controller, which",
            "unloaded once it is dropped: true\n# grandchild\n",
            "p: static field host.Host.kept holds the loader grandchild/app",
            "that is of layer \"grandchild\", a descendant of this one",
            "unloaded once it is dropped: true\n");
  }

  @EachJdk
  void theOwnerOfAnotherActionOfTheSameCleanerIsNotBlamed(Jdk jdk) {
    assertThat(run(jdk, PluginHost.agent(jdk), "neighbour"))
        .contains("p: the action of a Cleaner holds a plugin.Plugin$Bean\n  through  a lambda of")
        .doesNotContain("listener");
  }

  @EachJdk(from = 10)
  void aClassIsReadThoughTheTypeOfAnotherFieldIsMissing(Jdk jdk) {
    assertThat(run(jdk, PluginHost.agent(jdk), "partial"))
        .contains("p: static field host.Host$Partial.field holds a plugin.Plugin$Bean\n");
  }

  @EachJdk(from = 21)
  void aVirtualThreadIsFound(Jdk jdk) {
    assertThat(run(jdk, PluginHost.agent(jdk), "virtual"))
        .isEqualTo(
            """
            # virtual
            p: a virtual thread is still running plugin.Plugin.block(Plugin.java:LINE)
              fix  make it end when it is interrupted, or in the close() of a service
            """);
  }

  @Test
  void withoutTheAgentThreadsAreNamedAndSoIsTheFlag() {
    String flag =
        """
        p: without the agent only threads are searched, and a field may hold it
          fix  start the JVM with -javaagent:lib/sandbox-agent.jar
        """;

    assertThat(run(Jdk.current(), List.of(), "threads")).isEqualTo(THREADS.replace("AGENT", flag));
  }

  @Test
  void inACrowdedHeapTheSearchStopsEarlyAndSaysSo() {
    Jdk jdk = Jdk.current();

    assertThat(run(jdk, List.of("-Xmx48m", PluginHost.agent(jdk)), "crowded"))
        .isEqualTo(
            """
            # crowded
            p: static field host.Host.kept holds a plugin.Plugin$Bean
              fix  remove it from there when the layer is undeployed
            p: there may be holders that are not listed
              because  the search stopped at as many objects as fit in half of the free heap
              fix      take a heap dump, and look for the paths to the layer's class loaders
            """);
  }

  @Test
  void aJvmThatWillNotCollectIsNotCalledALeak() {
    Jdk jdk = Jdk.current();
    List<String> noCollection = List.of("-XX:+DisableExplicitGC", "-XX:+UseSerialGC", "-Xmn256m");

    assertThat(run(jdk, List.of(noCollection, PluginHost.agent(jdk)), "unheld"))
        .contains("p: no field and no thread holds it, but this JVM ignores System.gc()\n");
  }

  @Test
  void aLimitedLayerCannotHaveTheHeapSearched() {
    Jdk jdk = Jdk.current();

    assertThat(run(jdk, PluginHost.agent(jdk), "guest"))
        .startsWith("guest: java.lang.SecurityException: layer \"limited\" may not reflect into")
        .endsWith("host: 1\n");
  }

  private static String run(Jdk jdk, Object options, Object... scenes) {
    return PluginHost.run(jdk, directory, options, "host.jar", scenes)
        .replaceAll("Plugin.java:\\d+", "Plugin.java:LINE");
  }
}
