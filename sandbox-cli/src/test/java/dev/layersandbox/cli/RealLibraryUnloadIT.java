package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.cli.LeakRig.Act;
import dev.layersandbox.fixtures.RealJars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Plugins that use published libraries, and clean up nothing, are collected. */
@EnabledOnOs(OS.LINUX)
class RealLibraryUnloadIT {
  private static final String H2 = "com.h2database:h2:2.3.232";
  private static final String JDBC =
      """
      java.sql.Statement sql = keep(java.sql.DriverManager.getConnection("URL")).createStatement();
      sql.execute("create table if not exists visits(n int)");
      sql.execute("insert into visits values (1)");
      java.sql.ResultSet rows = sql.executeQuery("select count(*) from visits");
      rows.next();
      note = rows.getString(1);
      """;

  /** Each runs without limits and then with, on the files and the port that the first run had. */
  private record Use(String name, String results, String statements, String coordinates) {
    List<Path> jars() {
      return RealJars.of(coordinates.split(" ", -1));
    }
  }

  private static final List<Use> USES =
      List.of(
          new Use(
              "jackson",
              "{\"size\":1} {\"size\":1}",
              """
              com.fasterxml.jackson.databind.ObjectMapper mapper = keep(new com.fasterxml.jackson.databind.ObjectMapper());
              note = pool.submit(() -> mapper.readTree(mapper.writeValueAsString(new Bean())).toString()).get();
              """,
              "com.fasterxml.jackson.core:jackson-databind:2.18.2"),
          new Use("h2-file", "1 2", JDBC.replace("URL", "jdbc:h2:./data/db"), H2),
          new Use("h2-memory", "1 1", JDBC.replace("URL", "jdbc:h2:mem:db;DB_CLOSE_DELAY=-1"), H2),
          new Use(
              "sqlite",
              "1 2",
              JDBC.replace("URL", "jdbc:sqlite:data/db.sqlite"),
              "org.xerial:sqlite-jdbc:3.50.3.0"),
          new Use(
              "logback",
              "true true",
              """
              ch.qos.logback.classic.LoggerContext context = (ch.qos.logback.classic.LoggerContext) org.slf4j.LoggerFactory.getILoggerFactory();
              ch.qos.logback.classic.joran.JoranConfigurator configurator = new ch.qos.logback.classic.joran.JoranConfigurator();
              configurator.setContext(context);
              context.reset();
              Files.write(Paths.get("data/logback.xml"), List.of(
                  "<configuration scan='true'><shutdownHook/>",
                  "<appender name='file' class='ch.qos.logback.core.FileAppender'><file>data/out.log</file><encoder><pattern>%X %m%n</pattern></encoder></appender>",
                  "<appender name='async' class='ch.qos.logback.classic.AsyncAppender'><appender-ref ref='file'/></appender>",
                  "<root level='info'><appender-ref ref='async'/></root></configuration>"));
              configurator.doConfigure(new File("data/logback.xml"));
              org.slf4j.bridge.SLF4JBridgeHandler.install();
              org.slf4j.MDC.put("user", "me");
              org.slf4j.LoggerFactory.getLogger(Bean.class).warn("failed", new RuntimeException());
              note = "" + context.getLogger("ROOT").getAppender("async").isStarted();
              """,
              "ch.qos.logback:logback-classic:1.5.16 org.slf4j:jul-to-slf4j:2.0.16"),
          new Use(
              "guava",
              "1 1",
              """
              com.google.common.cache.Cache<String, Bean> cache = keep(com.google.common.cache.CacheBuilder.newBuilder().recordStats().softValues().<String, Bean>build());
              com.google.common.eventbus.EventBus bus = keep(new com.google.common.eventbus.EventBus());
              bus.post(new Bean());
              keep(new com.google.common.base.FinalizableReferenceQueue());
              com.google.common.util.concurrent.MoreExecutors.listeningDecorator(pool).submit(() -> cache.put("a", new Bean())).get();
              com.google.common.util.concurrent.MoreExecutors.getExitingExecutorService((ThreadPoolExecutor) Executors.newFixedThreadPool(1)).submit(() -> {}).get();
              note = "" + cache.get("b", Bean::new).getSize();
              """,
              "com.google.guava:guava:33.4.0-jre"),
          new Use(
              "netty",
              "true true",
              """
              io.netty.channel.Channel server = new io.netty.bootstrap.ServerBootstrap()
                  .group(new io.netty.channel.nio.NioEventLoopGroup(2))
                  .channel(io.netty.channel.socket.nio.NioServerSocketChannel.class)
                  .childHandler(new io.netty.channel.ChannelInitializer<io.netty.channel.Channel>() {
                    protected void initChannel(io.netty.channel.Channel channel) { }
                  }).bind(LOOPBACK, port).sync().channel();
              port = ((InetSocketAddress) server.localAddress()).getPort();
              io.netty.buffer.PooledByteBufAllocator.DEFAULT.buffer().writeInt(1).release();
              note = "" + server.isActive();
              """,
              "io.netty:netty-transport:4.1.118.Final"));

  /** Their threads swallow interrupts. */
  private static final List<Use> STUBBORN =
      List.of(
          new Use(
              "derby",
              "1 1",
              JDBC.replace("URL", "jdbc:derby:memory:db;create=true")
                  .replace(" if not exists", "")
                  .replace(
                      "java.sql.Statement sql",
                      "System.setProperty(\"derby.stream.error.file\", \"data/derby.log\"); java.sql.Statement sql"),
              "org.apache.derby:derby:10.14.2.0"),
          new Use(
              "wheel",
              "true true",
              """
              keep(new io.netty.util.HashedWheelTimer()).newTimeout(timeout -> {}, 1, TimeUnit.HOURS);
              note = "true";
              """,
              "io.netty:netty-common:4.1.118.Final"),
          new Use(
              "watchdog",
              "true true",
              """
              okio.AsyncTimeout watched = keep(new okio.AsyncTimeout());
              watched.timeout(1, TimeUnit.HOURS);
              watched.enter();
              note = "true";
              """,
              "com.squareup.okio:okio-jvm:3.4.0"));

  private static final String HOST =
      """
      package host;
      IMPORTS
      import dev.layersandbox.layers.*;
      import dev.layersandbox.layers.Policy;
      public class Host {
        static final Policy LIMITED =
            Policy.builder().read("/").write("data").listen("localhost").exec("uname")
                .nativeCode().build();

        static String cycle(LayerManager manager, String name, String[] jars, Policy policy)
            throws Throwable {
          manager.deploy(LayerSpec.named(name).classpath("plugin.jar").classpath(jars)
              .policy(policy).build()).services(Plugin.class).get(0).run(name);
          Retirement gone = manager.undeploy(name);
          String trouble = gone.awaitUnloaded(Duration.ofSeconds(20)) ? "" : " " + gone.pins();
          for (String jar : jars) {
            trouble += openFiles(jar) == 0 ? "" : " open " + jar;
          }
          return note + trouble;
        }
        public static void main(String[] args) throws Throwable {
          start();
          try (LayerManager manager = LayerManager.builder().share(api.Shared.class)
              .timeout(Duration.ofMillis(Long.getLong("timeout"))).build()) {
            for (int i = 0; i < args.length; i += 2) {
              String[] jars = args[i + 1].split(File.pathSeparator);
              System.out.println(
                  args[i] + " " + cycle(manager, args[i], jars, Policy.all())
                      + " " + cycle(manager, args[i], jars, LIMITED));
            }
            System.out.println(pool.submit(() -> "the host's pool works").get());
          } catch (Throwable e) {
            e.printStackTrace();
          }
          System.exit(0);
        }
      }
      """;

  @TempDir static Path built;
  @TempDir Path directory;

  @BeforeAll
  static void build() {
    List<Use> all = Stream.concat(USES.stream(), STUBBORN.stream()).toList();
    Path host =
        LeakRig.host(HOST.replace("IMPORTS", LeakRig.IMPORTS)).writeTo(built.resolve("host.jar"));
    LeakRig.plugin(host, all.stream().map(use -> new Act(use.name, use.statements)).toList())
        .against(all.stream().flatMap(use -> use.jars().stream()).toList())
        .writeTo(built.resolve("plugin.jar"));
  }

  @EachJdk(from = 17)
  void pluginsThatCleanUpNothingAreCollected(Jdk jdk) throws IOException {
    String warnings = collect(jdk, USES, 60_000);

    // Guava's thread ignores interrupts, and ends once the layer has been collected.
    assertThat(warnings.lines().filter(line -> line.contains("retiring layer")))
        .allMatch(line -> line.endsWith("interrupted: com.google.common.base.internal.Finalizer"));
  }

  @Test
  void threadsThatSwallowInterruptsAreEndedAfterTheTimeout() throws IOException {
    assertThat(collect(Jdk.current(), STUBBORN, 100))
        .contains("these threads did not end when interrupted");
  }

  private String collect(Jdk jdk, List<Use> uses, int timeoutMillis) throws IOException {
    Files.copy(built.resolve("plugin.jar"), directory.resolve("plugin.jar"));
    Files.createDirectory(directory.resolve("data"));
    List<String> arguments = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (Use use : uses) {
      arguments.addAll(List.of(use.name, Shell.path(use.jars())));
      expected.add(use.name + " " + use.results);
    }
    expected.add("the host's pool works");

    Shell.Result result =
        new Shell(jdk, directory)
            .host(
                true,
                built.resolve("host.jar"),
                "-XX:TieredStopAtLevel=1",
                "-Dtimeout=" + timeoutMillis,
                "host.Host",
                arguments);

    assertThat(result.lines()).as(result.err()).isEqualTo(expected);
    return result.err();
  }
}
