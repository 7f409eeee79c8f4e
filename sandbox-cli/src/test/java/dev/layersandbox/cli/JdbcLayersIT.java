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

/** {@code DriverManager} among the layers of a host. Nothing here calls {@code Class.forName}. */
class JdbcLayersIT {
  private static final String USE =
      """
      static String describe(Connection db) throws Exception {
        try (Connection open = db) {
          java.sql.DatabaseMetaData data = db.getMetaData();
          return data.getDriverVersion().split(" ")[0] + " of "
              + db.getClass().getClassLoader().getName();
        }
      }
      static Object use(Object how) throws Exception {
        String url = "jdbc:h2:mem:";
        try {
          switch ((String) how) {
            case "list": return DriverManager.drivers().count() + " "
                + Collections.list(DriverManager.getDrivers()).size();
            case "driver": return describe(DriverManager.getDriver(url).connect(url, null));
            case "thread":
              FutureTask<Object> task = new FutureTask<>(() -> use("connect"));
              new Thread(task).start();
              return task.get();
            default: return describe(DriverManager.getConnection(url));
          }
        } catch (java.sql.SQLException e) {
          return e.getMessage().replace(" found for " + url, "");
        }
      }
      """;
  private static final String HOST =
      """
      switch (args[0]) {
        case "layers": layers(); break;
        case "own driver": ownDriver(); break;
        case "plain": plain(); break;
        default: broken();
      }
      """;
  private static final String SCENES =
      """
      static LayerSpec.Builder limited(String name, String... classPath) {
        return layer(name, classPath).policy(Policy.none());
      }
      static Object asHostIn(String layer, String how) throws Exception {
        Thread.currentThread().setContextClassLoader(manager.layer(layer).get().classLoader());
        try {
          return use(how);
        } finally {
          Thread.currentThread().setContextClassLoader(Host.class.getClassLoader());
        }
      }
      static void layers() throws Exception {
        deploy(limited("a", "client.jar", "new.jar"));
        show("first use in the JVM", call("a", "connect"));
        show("host, with a's context loader", asHostIn("a", "connect"));
        show("host lists", asHostIn("a", "list"));
        deploy(layer("b", "client.jar", "old.jar"));
        show("second layer, first try", call("b", "connect"));
        deploy(limited("c", "client.jar", "new.jar"));
        show("third layer lists", call("c", "list"));
        deploy(limited("none", "client.jar"));
        show("sibling", call("none", "connect") + ", " + call("none", "list"));
        deploy(limited("m").modules("client-module.jar", "new.jar", "needs-h2.jar"));
        show("module", call("m", "driver"));

        deploy(layer("pool", "pool.jar", "hikari/*").policy(Policy.builder().library().build()));
        deploy(limited("db", "new.jar"));
        deploy(limited("x", "client.jar", "new.jar").parents("pool"));
        deploy(limited("y", "client.jar", "old.jar").parents("pool"));
        deploy(limited("z", "client.jar").parents("pool", "db"));
        deploy(limited("w", "client.jar").parents("pool"));
        for (String child : List.of("z", "x", "y", "w")) {
          show("parent's code for " + child, Stream.of("thread", "connect", "list", "hikari")
              .map(how -> call(child, "pool " + how) + "").collect(Collectors.joining(", ")));
        }
        show("parent's code alone", call("pool", "connect"));
        show("second parent's driver", call("z", "connect"));
        deploy(limited("db-module").platform("new.jar", "needs-h2.jar"));
        deploy(limited("unread").modules("client-module.jar").parents("db-module"));
        show("parent's module, not read", call("unread", "connect"));
        deploy(limited("own", "client.jar", "old.jar").parents("db"));
        show("own driver over a parent's", call("own", "connect") + ", " + call("own", "list"));
        deploy(layer("fat", "client.jar"));
        show("a loader that the layer made", call("fat", "nested"));

        for (String jar : List.of("old.jar", "new.jar", "old.jar")) {
          manager.replace(limited("a", "client.jar", jar).build());
          show("replaced", call("a", "connect"));
        }
        // The pool has had its driver, and nothing of that may stay.
        Retirement gone = manager.undeploy("x");
        show("a pool's client unloads", gone.awaitUnloaded(Duration.ofSeconds(20)) + " " + gone.pins());
        manager.undeploy("a");
        deploy(limited("a", "client.jar", "new.jar"));
        show("deployed again", call("a", "connect"));
      }
      static void ownDriver() throws Exception {
        deploy(limited("a", "client.jar", "new.jar"));
        show("layer", call("a", "connect") + ", " + call("a", "list"));
        show("host", use("connect") + ", " + use("list"));
      }
      static void plain() throws Exception {
        deploy(layer("db", "new.jar"));
        deploy(layer("a", "client.jar").parents("db"));
        deploy(layer("b", "client.jar", "new.jar"));
        show("a", call("a", "connect"));
        show("b", call("b", "connect"));
        manager.replace(layer("b", "client.jar", "old.jar").build());
        show("b", call("b", "connect"));
        show("host", use("connect"));
      }
      static void broken() throws Exception {
        deploy(layer("a", "broken.jar", "client.jar", "new.jar"));
        show("a", call("a", "connect"));
        show("a", call("a", "connect"));
      }
      """;

  @TempDir static Path directory;

  @BeforeAll
  static void build() throws IOException {
    Path h2 = Files.copy(RealJars.only("com.h2database:h2:2.2.224"), directory.resolve("new.jar"));
    Files.copy(RealJars.only("com.h2database:h2:2.1.214"), directory.resolve("old.jar"));
    List<Path> hikari =
        RealJars.of(
            "com.zaxxer:HikariCP:4.0.3",
            "org.slf4j:slf4j-api:2.0.16",
            "org.slf4j:slf4j-nop:2.0.16");
    Files.createDirectory(directory.resolve("hikari"));
    for (Path jar : hikari) {
      Files.copy(jar, directory.resolve("hikari").resolve(jar.getFileName()));
    }
    Path pool =
        PluginHost.plugin(
                "pool",
                """
                if (!given.equals("hikari")) return use(given);
                try (com.zaxxer.hikari.HikariDataSource source =
                    new com.zaxxer.hikari.HikariDataSource()) {
                  source.setJdbcUrl("jdbc:h2:mem:");
                  return describe(source.getConnection().unwrap(Connection.class));
                } catch (RuntimeException e) {
                  return e.getCause().getMessage();
                }
                """,
                USE)
            .against(hikari)
            .writeTo(directory.resolve("pool.jar"));
    PluginHost.plugin(
            "client",
            """
            String how = (String) given;
            if (how.equals("nested")) {
              ClassLoader nested = new java.net.URLClassLoader(new java.net.URL[] {
                  Paths.get("pool.jar").toUri().toURL(), Paths.get("old.jar").toUri().toURL()},
                  getClass().getClassLoader()) { public String getName() { return "nested"; } };
              return ((Function) nested.loadClass("pool.Plugin").newInstance()).apply("connect");
            }
            return how.startsWith("pool ") ? new pool.Plugin().apply(how.substring(5)) : use(how);
            """,
            USE)
        .against(pool)
        .writeTo(directory.resolve("client.jar"));
    PluginHost.plugin(
            "client",
            "return use(given);",
            USE,
            """
            module client {
              requires java.sql;
              provides java.util.function.Function with client.Plugin;
            }
            """)
        .writeTo(directory.resolve("client-module.jar"));
    JarBuilder.of("module needs { requires com.h2database; }")
        .against(h2)
        .writeTo(directory.resolve("needs-h2.jar"));
    JarBuilder.of("package broken; class Other {}")
        .file("META-INF/services/java.sql.Driver", "broken.Missing")
        .writeTo(directory.resolve("broken.jar"));
    PluginHost.plugin("bare", "return ModuleLayer.boot().findModule(\"java.sql\");", "")
        .writeTo(directory.resolve("bare.jar"));
    PluginHost.host(HOST, SCENES + USE).writeTo(directory.resolve("host.jar"));
    PluginHost.host("deploy(layer(\"a\", \"bare.jar\")); show(\"a\", call(\"a\", \"\"));", "")
        .writeTo(directory.resolve("bare-host.jar"));
  }

  @EachJdk
  void eachLayerFindsItsOwnDriversAndNobodyElses(Jdk jdk) {
    assertThat(PluginHost.run(jdk, directory, PluginHost.agent(jdk), "host.jar", "layers"))
        .isEqualTo(
            """
            first use in the JVM: 2.2.224 of a/app
            host, with a's context loader: No suitable driver
            host lists: 0 0
            second layer, first try: 2.1.214 of b/app
            third layer lists: 1 1
            sibling: No suitable driver, 0 0
            module: 2.2.224 of m/app
            parent's code for z: 2.2.224 of db/app, 2.2.224 of db/app, 1 1, 2.2.224 of db/app
            parent's code for x: 2.2.224 of x/app, 2.2.224 of x/app, 1 1, 2.2.224 of x/app
            parent's code for y: 2.1.214 of y/app, 2.1.214 of y/app, 1 1, 2.1.214 of y/app
            parent's code for w: No suitable driver, No suitable driver, 0 0, No suitable driver
            parent's code alone: No suitable driver
            second parent's driver: 2.2.224 of db/app
            parent's module, not read: 2.2.224 of db-module/platform
            own driver over a parent's: 2.1.214 of own/app, 1 1
            a loader that the layer made: 2.1.214 of nested
            replaced: 2.1.214 of a/app
            replaced: 2.2.224 of a/app
            replaced: 2.1.214 of a/app
            a pool's client unloads: true []
            deployed again: 2.2.224 of a/app
            """);
  }

  @Test
  void theHostKeepsItsDriverWhenALayerComesFirst() {
    Jdk jdk = Jdk.current();

    assertThat(
            PluginHost.run(
                jdk,
                directory,
                PluginHost.agent(jdk),
                List.of("host.jar", "old.jar"),
                "own driver"))
        .isEqualTo("layer: 2.2.224 of a/app, 1 1\nhost: 2.1.214 of app, 1 1\n");
  }

  @Test
  void withoutTheAgentServicesFindTheirDriversAndTheHostItsOwn() {
    assertThat(
            PluginHost.run(
                Jdk.current(), directory, List.of(), List.of("host.jar", "old.jar"), "plain"))
        .isEqualTo(
            """
            a: 2.2.224 of db/app
            b: 2.2.224 of b/app
            b: 2.1.214 of b/app
            host: 2.1.214 of app
            """);
  }

  @Test
  void aBrokenDriverIsReportedOnceAndTheNextStillLoads() {
    Jdk jdk = Jdk.current();
    Shell.Result result =
        PluginHost.result(jdk, directory, PluginHost.agent(jdk), "host.jar", "broken");

    assertThat(result.success()).isEqualTo("a: 2.2.224 of a/app\n".repeat(2));
    assertThat(result.err())
        .containsOnlyOnce("a JDBC driver that a/app declares cannot be loaded")
        .contains("broken.Missing not found");
  }

  @Test
  void aJvmWithoutJavaSqlDeploysWithAndWithoutTheAgent() {
    Jdk jdk = Jdk.current();
    String few = "--limit-modules=java.instrument,java.logging";

    for (Object agent : List.of(List.of(), PluginHost.agent(jdk))) {
      assertThat(PluginHost.run(jdk, directory, List.of(few, agent), "bare-host.jar"))
          .isEqualTo("a: Optional.empty\n");
    }
  }
}
