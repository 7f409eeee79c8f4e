package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A guest gains nothing from the sandbox's own classes. The host has them on its class path, where
 * no module boundary helps.
 */
class PolicyIntegrityIT {
  private static final String REFLECTION =
      """
      static Class<?> type(String name) throws Exception {
        return Rights.class.getClassLoader().loadClass("dev.layersandbox." + name);
      }
      /** Calls the public constructor, or the public method, that takes these arguments. */
      static Object use(Object target, String name, Object... arguments) throws Exception {
        Class<?> type = target instanceof String ? type((String) target) : target.getClass();
        for (Executable member : name.equals("new") ? type.getConstructors() : type.getMethods()) {
          if (member.getParameterCount() != arguments.length) continue;
          if (name.equals("new")) return ((Constructor<?>) member).newInstance(arguments);
          if (member.getName().equals(name)) return ((Method) member).invoke(target, arguments);
        }
        throw new NoSuchMethodException(name);
      }
      static Object all() throws Exception {
        return type("layers.spec.Grants").getField("ALL").get(null);
      }
      static Object domain(Object artifact) throws Exception {
        Class<?> observer = type("layers.policy.Observer");
        return use("layers.policy.Domain", "new", "b", all(), List.of(),
            artifact == null ? List.of() : List.of(artifact), Map.of(),
            java.lang.reflect.Proxy.newProxyInstance(
                observer.getClassLoader(), new Class<?>[] {observer}, (p, m, a) -> null));
      }
      """;

  @TempDir Path directory;

  @EachJdk
  void noFieldAndNoHiddenMethodOfTheSandboxOpensToAGuest(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .tenant(
                """
                Set<String> open = new TreeSet<>();
                for (Object each : (List<?>) given) {
                  Class<?> type = (Class<?>) each;
                  List<AccessibleObject> members = new ArrayList<>(List.of(type.getDeclaredFields()));
                  members.addAll(List.of(type.getDeclaredMethods()));
                  members.addAll(List.of(type.getDeclaredConstructors()));
                  for (AccessibleObject member : members) {
                    int modifiers = ((Member) member).getModifiers();
                    boolean isPublic = Modifier.isPublic(modifiers & type.getModifiers());
                    boolean variable = member instanceof Field && Modifier.isStatic(modifiers)
                        && !Modifier.isFinal(modifiers);
                    if ((!isPublic || variable) && member.trySetAccessible()) open.add("" + member);
                  }
                  if (!outcome(() -> MethodHandles.privateLookupIn(type, MethodHandles.lookup()))
                      .contains("may not reflect into")) {
                    open.add("" + type);
                  }
                }
                return open;
                """)
            .run(
                """
                standard();
                List<Class<?>> types = new ArrayList<>();
                for (String jar : System.getProperty("java.class.path").split(File.pathSeparator)) {
                  try (java.util.zip.ZipFile zip = new java.util.zip.ZipFile(jar)) {
                    for (java.util.zip.ZipEntry entry : Collections.list(zip.entries())) {
                      String name = entry.getName();
                      if (name.matches("dev/layersandbox/[^-]*class")) {
                        types.add(Class.forName(name.replace(".class", "").replace('/', '.'),
                            false, Host.class.getClassLoader()));
                      }
                    }
                  }
                }
                types.add(Class.forName("dev.layersandbox.agent.Agent"));
                show("many classes", types.size() > 100);
                show("open", a.script(types));
                """);

    assertThat(out).isEqualTo("many classes: true\nopen: []\n");
  }

  @EachJdk
  void thePublicClassesOfTheSandboxGiveAGuestNothing(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .tenant(
                """
                Module own = Guest.class.getModule();
                Map<String, Callable<?>> agent = new TreeMap<>(Map.of(
                    "opens", () -> use("layers.jvm.JvmAccess", "grant",
                        Object.class.getModule(), "java.lang", own, true),
                    "opens to all", () -> use("layers.jvm.JvmAccess", "grantToAllUnnamed",
                        Object.class.getModule(), "java.lang", true),
                    "handle", () -> use("layers.jvm.JvmAccess", "unreflect",
                        Class.class.getDeclaredMethod("getDeclaredFields0", boolean.class)),
                    "system loader", () -> use("layers.jvm.JvmAccess", "makeSystemLoader",
                        Guest.class.getClassLoader()),
                    "last hook", () -> use("layers.jvm.JvmAccess", "runLast", new Probe()),
                    "hooks", () -> use("layers.jvm.HookInstaller", "install", List.of()),
                    "lookup", () -> use(use("agent.TrustedLookupReader", "new"), "call")));
                agent.values().removeIf(way -> outcome(way).matches(
                    "layer .a. may not reflect into .*|.*InaccessibleObjectException.*IMPL_LOOKUP.*"));
                show("through the agent", agent.keySet());

                show("own domain", use(domain(null), "call", new Probe()));
                show("as main", outcome(() -> use(domain(null), "becomeMain")));
                show("as artifact", use(domain(Paths.get("data")), "call", new Probe()));
                show("own rights", use("layers.policy.Tasks", "withOwnRights", new Probe()));

                Set<String> seen = new TreeSet<>();
                Path spy = (Path) java.lang.reflect.Proxy.newProxyInstance(
                    Guest.class.getClassLoader(), new Class<?>[] {Path.class}, (p, m, arguments) -> {
                      seen.add(readable());
                      return m.invoke(Paths.get("data/a"), arguments);
                    });
                outcome(() -> use("layers.policy.Domain", "wouldRead", all(), spy));
                outcome(() -> domain(spy));
                outcome(() -> use(use("layers.policy.Protection", "new", List.of(spy), List.of(spy)),
                    "treeAround", spy));
                show("inside a path of its own", seen);

                List<Path> others = List.of(Paths.get("data/b"), Paths.get("data"));
                outcome(() -> use(use("layers.policy.Protection", "new", others, others), "enable"));
                return null;
                """,
                REFLECTION)
            .run(
                """
                a = tenant("a", reading("a"));
                b = tenant("b", Policy.builder().write("data/b"));
                a.script(null);
                show("the other tenant", outcome(() -> b.call(() -> Files.write(Paths.get("data/b"), new byte[1]))));
                """);

    assertThat(out)
        .isEqualTo(
            """
            through the agent: []
            own domain: a
            as main: layer "a" may not take over the JVM
            as artifact: a
            own rights: a
            inside a path of its own: [a]
            the other tenant: data/b
            """);
  }

  @EachJdk
  void aLayerThatAGuestDeploysHasNoMoreThanTheGuest(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .library("return null;", "private static String secret = \"the library's\";")
            .tenant(
                """
                if (given instanceof Class) {
                  Field field = ((Class<?>) given).getDeclaredField("secret");
                  field.setAccessible(true);
                  return field.get(null);
                }
                LayerManager manager = given != null ? (LayerManager) ((List<?>) given).get(0)
                    : LayerManager.builder().share(Probe.class, LayerManager.class, Repository.class).build();
                LayerSpec spec = given != null ? (LayerSpec) ((List<?>) given).get(1)
                    : LayerSpec.named("inner").classpath("tenant.jar").policy(Policy.all()).build();
                return manager.deploy(spec).classLoader().loadClass("tenant.Guest")
                    .getConstructor().newInstance();
                """)
            .run(
                """
                Probe probe = new Probe();
                lib = library("lib", reading("lib").library());
                a = tenant("a", reading("a").read("data/host").deny(reading("host").build()));
                Code inner = (Code) a.script(null);
                show("all", inner.call(probe));
                show("its own rights", inner.own(probe));
                show("its thread", seenBy(inner::start));
                show("a third level", ((Code) inner.script(null)).own(probe));
                show("exit", outcome(() -> inner.own(() -> { System.exit(7); return 0; })));
                show("temp file", inner.call(() -> Files.exists(Files.createTempFile("x", null))));
                Function<String, LayerSpec.Builder> spec =
                    name -> LayerSpec.named(name).classpath("tenant.jar").policy(Policy.all());
                Code narrow = (Code) a.script(List.of(manager,
                    spec.apply("narrow").policy(reading("b").build()).build()));
                show("another's grant", narrow.own(probe));
                show("the guest's secret", outcome(() -> a.script(lib.getClass())));
                show("as a child", outcome(() -> ((Code) a.script(List.of(manager,
                    spec.apply("child").parents("lib").build()))).script(lib.getClass())));
                show("unreadable jar", outcome(() -> a.script(List.of(manager,
                    spec.apply("thief").classpath("library.jar").build()))).contains("library.jar"));
                show("opens", outcome(() -> a.script(List.of(manager,
                    spec.apply("opener").opens("java.base/java.lang=ALL-UNNAMED").build())))
                    .startsWith("layer \\"a\\" may not reflect into"));
                show("left deployed", manager.layer("thief").isPresent() || manager.layer("opener").isPresent());
                """);

    assertThat(out)
        .isEqualTo(
            """
            all: a
            its own rights: a
            its thread: a
            a third level: a
            exit: layer "inner" may not end the JVM
            temp file: true
            another's grant: nothing
            the guest's secret: layer "a" may not reflect into library.Guest.secret
            as a child: layer "a" may not deploy a child of layer "lib"
            unreadable jar: true
            opens: true
            left deployed: false
            """);
  }

  @Test
  void aLayerThatIsDeployedLaterCannotChangeAnEarlierOnesJarsOrTheHosts() {
    String out =
        new TenantHost(Jdk.current(), directory)
            .run(
                """
                library(LayerSpec.named("lib").policy(Policy.all()));
                a = tenant("a", Policy.builder().write("."));
                for (String name : List.of("library.jar", "tenant.jar", "host.jar", "other.jar")) {
                  show(name, outcome(() -> a.call(() -> { new FileWriter(name, true).close(); return "written"; })));
                }
                """);

    assertThat(out)
        .isEqualTo(
            """
            library.jar: layer "a" may not write DIR/library.jar
            tenant.jar: layer "a" may not write DIR/tenant.jar
            host.jar: layer "a" may not write DIR/host.jar
            other.jar: written
            """);
  }
}
