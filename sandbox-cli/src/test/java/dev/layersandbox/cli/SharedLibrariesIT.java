package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.RealJars;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Published libraries in one layer, used by two tenants with disjoint grants. */
class SharedLibrariesIT {
  @TempDir Path directory;

  @Test
  void commonsIoAndOnePoolMakeNoWrongDecisionInAHundredThousandCalls() {
    String out =
        new TenantHost(Jdk.current(), directory)
            .libraries(RealJars.of("commons-io:commons-io:2.18.0"))
            .tenant(
                """
                ExecutorService pool = (ExecutorService) given;
                Map<String, Integer> outcomes = new TreeMap<>();
                for (int batch = 0; batch < 500; batch++) {
                  List<Future<String>> calls = new ArrayList<>();
                  for (int i = 0; i < 100; i++) {
                    // The library's task: only the pool knows whose call it is.
                    calls.add(pool.submit(library.Guest.reader(i % 2 == 0 ? "a" : "b")));
                  }
                  for (Future<String> call : calls) outcomes.merge(call.get(), 1, Integer::sum);
                }
                return outcomes;
                """)
            .library(
                "return null;",
                """
                public static Callable<String> reader(String name) {
                  return () -> outcome(() -> "read " + org.apache.commons.io.FileUtils
                      .readFileToString(new File("data", name), "UTF-8"));
                }
                """)
            .run(
                """
                library(LayerSpec.named("io"));
                a = tenant("a", reading("a"), "io");
                b = tenant("b", reading("b"), "io");
                ExecutorService pool = Executors.newFixedThreadPool(4);
                FutureTask<Object> first = new FutureTask<>(() -> a.script(pool));
                new Thread(first).start();
                Object second = b.script(pool);
                show("a", first.get());
                show("b", second);
                show("events", denials.size());
                """);

    assertThat(out)
        .isEqualTo(
            """
            a: {layer "a" may not read DIR/data/b=25000, read a=25000}
            b: {layer "b" may not read DIR/data/a=25000, read b=25000}
            events: 50000
            """);
  }

  @EachJdk(from = 11)
  void logbackOpensItsOwnFileWithItsOwnGrantAndATenantsWithTheTenants(Jdk jdk) {
    Shell shell = new Shell(jdk, directory);
    shell.write(
        "conf/logback.xml",
        """
        <configuration>
          <appender name="file" class="ch.qos.logback.core.FileAppender">
            <file>logs/shared/all.log</file>
            <encoder><pattern>%msg;</pattern></encoder>
          </appender>
          <root level="info"><appender-ref ref="file"/></root>
        </configuration>
        """);
    String out =
        new TenantHost(jdk, directory)
            .libraries(RealJars.of("ch.qos.logback:logback-classic:1.5.16"))
            .library("return Rights.own(org.slf4j.LoggerFactory::getILoggerFactory);")
            .tenant(
                """
                org.slf4j.Logger log = org.slf4j.LoggerFactory.getLogger("tenant");
                log.info((String) given);
                ch.qos.logback.core.FileAppender<Object> own = new ch.qos.logback.core.FileAppender<>();
                own.setContext((ch.qos.logback.core.Context) org.slf4j.LoggerFactory.getILoggerFactory());
                own.setEncoder(new ch.qos.logback.core.encoder.EchoEncoder<>());
                own.setFile("logs/" + given + "/" + UUID.randomUUID());
                own.start();
                return own.isStarted();
                """)
            .run(
                """
                for (String name : List.of("a", "b", "shared")) {
                  Files.createDirectories(Paths.get("logs", name));
                }
                lib = library(LayerSpec.named("lib").classpath("conf/")
                    .policy(Policy.builder().library().write("logs/shared").build()));
                a = tenant("a", Policy.builder().write("logs/a"), "lib");
                b = tenant("b", Policy.builder().write("logs/b"), "lib");
                a.call(() -> lib.script(null));
                for (Code code : List.of(a, b)) {
                  for (String name : List.of("a", "b", "shared")) {
                    show(name, outcome(() -> code.script(name)).replaceAll("[-0-9a-f]{36}", "X"));
                  }
                }
                show("log", new String(Files.readAllBytes(Paths.get("logs/shared/all.log"))));
                """);

    assertThat(out)
        .isEqualTo(
            """
            a: true
            b: layer "a" may not read DIR/logs/b
            shared: layer "a" may not read DIR/logs/shared
            a: layer "b" may not read DIR/logs/a
            b: true
            shared: layer "b" may not read DIR/logs/shared
            log: a;b;shared;a;b;shared;
            """);
  }

  @EachJdk(from = 11)
  void hikariOpensEachTenantsDatabaseWithThatTenantsRights(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .libraries(
                RealJars.of(
                    "com.zaxxer:HikariCP:5.1.0",
                    "com.h2database:h2:2.3.232",
                    "org.slf4j:slf4j-nop:1.7.36"))
            .tenant(
                """
                com.zaxxer.hikari.HikariConfig config = new com.zaxxer.hikari.HikariConfig();
                config.setDriverClassName("org.h2.Driver");
                config.setJdbcUrl("jdbc:h2:./db/" + given + "/db;TRACE_LEVEL_FILE=0");
                config.setMaximumPoolSize(3);
                config.setConnectionTimeout(20_000);
                // The pool opens all connections but the first on its own threads.
                try (com.zaxxer.hikari.HikariDataSource pool = new com.zaxxer.hikari.HikariDataSource(config);
                    java.sql.Connection one = pool.getConnection();
                    java.sql.Connection two = pool.getConnection();
                    java.sql.Connection three = pool.getConnection()) {
                  two.createStatement().execute("create table t as select 1 x; checkpoint sync");
                  java.sql.ResultSet rows =
                      three.createStatement().executeQuery("select count(*) from t");
                  rows.next();
                  return rows.getInt(1) + " row, " + pool.getHikariPoolMXBean().getTotalConnections();
                }
                """)
            .run(
                """
                library(LayerSpec.named("lib"));
                a = tenant("a", Policy.builder().write("db/a"), "lib");
                b = tenant("b", Policy.builder().write("db/b"), "lib");
                show("a, not its own", outcome(() -> a.script("b")));
                show("left behind", new File("db/b").exists());
                denials.clear();
                show("a", a.script("a"));
                show("b", b.script("b"));
                show("denials", denials);
                show("b, not its own", outcome(() -> b.script("a")));
                """);

    assertThat(out)
        .isEqualTo(
            """
            a, not its own: layer "a" may not read DIR/db/b/db.mv.db
            left behind: false
            a: 1 row, 3
            b: 1 row, 3
            denials: []
            b, not its own: layer "b" may not read DIR/db/a/db.mv.db
            """);
  }

  /** Netty has its own queues, so its threads act for the library unless a task is wrapped. */
  @EachJdk
  void nettysEventLoopHasTheLibrarysGrantsAndNeverATenants(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .libraries(RealJars.of("io.netty:netty-transport:4.1.118.Final"))
            .library(
                "return null;",
                """
                public static final io.netty.channel.EventLoopGroup LOOP =
                    new io.netty.channel.nio.NioEventLoopGroup(1);
                """)
            .tenant(
                """
                io.netty.channel.EventLoopGroup loop = library.Guest.LOOP;
                if (given == null) {
                  Callable<String> probe = new Probe();
                  return "plain " + loop.submit(probe).get()
                      + ", wrapped " + loop.submit(Rights.wrap(probe)).get()
                      + ", own code " + loop.submit(() -> readable()).get();
                }
                return new io.netty.bootstrap.Bootstrap().group(loop)
                    .channel(io.netty.channel.socket.nio.NioSocketChannel.class)
                    .handler(new io.netty.channel.ChannelInboundHandlerAdapter())
                    .connect((SocketAddress) given).sync().channel().isOpen();
                """)
            .run(
                """
                java.util.logging.LogManager.getLogManager().reset();
                InetAddress loopback = InetAddress.getByName("127.0.0.1");
                try (ServerSocket ofLibrary = new ServerSocket(0, 5, loopback);
                    ServerSocket ofTenant = new ServerSocket(0, 5, loopback)) {
                  library("lib", reading("lib").library().connect("127.0.0.1:" + ofLibrary.getLocalPort()));
                  a = tenant("a", reading("a").connect("127.0.0.1:" + ofTenant.getLocalPort()), "lib");
                  b = tenant("b", reading("b"), "lib");
                  show("a", a.script(null));
                  show("b", b.script(null));
                  for (Code code : List.of(a, b)) {
                    show("library's", outcome(() -> code.script(ofLibrary.getLocalSocketAddress())));
                    show("tenant's", outcome(() -> code.script(ofTenant.getLocalSocketAddress()))
                        .replace(":" + ofTenant.getLocalPort(), ""));
                  }
                }
                """);

    assertThat(out)
        .isEqualTo(
            """
            a: plain lib, wrapped a, own code a
            b: plain lib, wrapped b, own code b
            library's: true
            tenant's: layer "lib" may not connect to 127.0.0.1
            library's: true
            tenant's: layer "lib" may not connect to 127.0.0.1
            """);
  }
}
