package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.cli.PluginVersions.Fault;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sample web server, used as its README says and then replaced under load. */
class PluginServerIT {
  private static final int GOOD_REPLACEMENTS = 200;
  private static final int CLIENTS = 4;

  @TempDir Path site;

  private final Set<Integer> goodVersions = ConcurrentHashMap.newKeySet();
  private volatile int serving;
  private volatile boolean finished;

  @Test
  void theSamplePluginsAreServedLimitedReplacedAndUndeployed() throws Exception {
    Path plugins = Files.createDirectories(site.resolve("plugins"));
    Path notes = Files.createDirectories(site.resolve("data/notes"));
    for (String jar : List.of("hello.jar", "notes.jar")) {
      Files.copy(PluginServer.BUILT.resolve(jar), plugins.resolve(jar));
    }
    Files.writeString(notes.resolve("today"), "Buy milk");
    Files.createSymbolicLink(notes.resolve("link"), Files.writeString(site.resolve("secret"), "x"));
    PluginVersions versions = new PluginVersions(site);

    try (PluginServer server = new PluginServer(Jdk.current(), site)) {
      assertThat(InetAddress.getByName(server.root().getHost()).isLoopbackAddress()).isTrue();
      assertThat(server.get("hello/y%C3%B6u")).isEqualTo("200 Hello, y\u00f6u!\n");
      assertThat(server.get("notes/today")).isEqualTo("200 Buy milk");
      assertThat(server.get("notes/link")).startsWith("403 ");
      assertThat(server.log()).contains("layer \"notes\" may not read");
      assertThat(server.get("")).startsWith("404 ");

      server.moveIn("late", versions.broken(1, Fault.FAILING_CONSTRUCTOR));
      server.awaitLog(0, "refused late.jar");
      assertThat(server.get("late")).startsWith("404 ");
      server.moveIn("late", versions.good(2));
      server.awaitReply("late", "200 2");

      Files.delete(server.jar("hello"));
      server.awaitLog(0, "undeployed \"hello\"");
      assertThat(server.get("hello")).startsWith("404 ");
    }
  }

  @EachJdk(from = 17)
  void noRequestFailsDuringGoodAndBrokenReplacementsAndOldVersionsAreUnloaded(Jdk jdk)
      throws Exception {
    PluginVersions versions = new PluginVersions(site);
    ExecutorService pool = Executors.newFixedThreadPool(CLIENTS);
    try (PluginServer server = new PluginServer(jdk, site)) {
      int version = 0;
      publish(server, versions, version);
      List<Future<Integer>> clients = new ArrayList<>();
      for (int i = 0; i < CLIENTS; i++) {
        clients.add(pool.submit(() -> requestUntilFinished(server)));
      }

      for (int step = 0; step < GOOD_REPLACEMENTS; step++) {
        if (step % 4 == 0) {
          Fault fault = List.of(Fault.values()).get(step / 4 % Fault.values().length);
          publishBroken(server, versions.broken(++version, fault), fault);
        }
        publish(server, versions, ++version);
      }
      finished = true;

      for (Future<Integer> client : clients) {
        assertThat(client.get()).as("versions that one client saw").isGreaterThan(20);
      }
      server.await("one loaded version", () -> server.copiesOf(PluginVersions.PROVIDER) == 1);
      server.await(
          "an unload for each replacement",
          () -> count(server, "unloaded \"p\"") == count(server, "replaced \"p\""));
      assertThat(count(server, "replaced \"p\"")).isGreaterThanOrEqualTo(GOOD_REPLACEMENTS);
    } finally {
      pool.shutdownNow();
    }
  }

  private void publish(PluginServer server, PluginVersions versions, int version) throws Exception {
    goodVersions.add(version);
    if (version % 3 == 1) {
      Files.write(server.jar("p"), versions.good(version));
    } else {
      server.moveIn("p", versions.good(version));
    }
    server.awaitReply("p", "200 " + version);
    serving = version;
  }

  private void publishBroken(PluginServer server, byte[] jar, Fault fault) throws Exception {
    int before = server.log().length();
    if (fault == Fault.TRUNCATED_IN_PLACE) {
      Files.write(server.jar("p"), jar);
    } else {
      server.moveIn("p", jar);
    }
    server.awaitLog(before, "(?s)refused p.jar.*(" + fault.cause + ")");
    assertThat(server.get("p")).as("after " + fault).isEqualTo("200 " + serving);
  }

  /** Returns how many versions answered. */
  private int requestUntilFinished(PluginServer server) throws Exception {
    int seen = 0;
    for (int last = -1; !finished; ) {
      int oldestAllowed = Math.max(last, serving);
      String reply = server.get("p");
      assertThat(reply).matches("200 \\d+");
      int version = Integer.parseInt(reply.substring("200 ".length()));
      assertThat(goodVersions.contains(version)).as("version %d is good", version).isTrue();
      assertThat(version).isGreaterThanOrEqualTo(oldestAllowed);
      seen += version == last ? 0 : 1;
      last = version;
    }
    return seen;
  }

  private static long count(PluginServer server, String line) throws Exception {
    return server.log().lines().filter(line::equals).count();
  }
}
