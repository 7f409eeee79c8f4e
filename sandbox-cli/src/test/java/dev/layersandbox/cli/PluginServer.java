package dev.layersandbox.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The sample web server, running in a JVM of its own. */
final class PluginServer implements AutoCloseable {
  static final Path BUILT = Shell.CHECKOUT.resolve("module-info-samples/plugin-server/target");
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Jdk jdk;
  private final Path site;
  private final Process process;
  private final URI root;

  PluginServer(Jdk jdk, Path site) throws Exception {
    this.jdk = jdk;
    this.site = site;
    process =
        new ProcessBuilder(
                Shell.words(
                    jdk.home().resolve("bin/java"),
                    "-javaagent:" + BUILT.resolve("lib/sandbox-agent.jar"),
                    "-jar",
                    BUILT.resolve("server.jar"),
                    site,
                    0))
            .redirectErrorStream(true)
            .redirectOutput(site.resolve("log").toFile())
            .start();
    try {
      root = URI.create(awaitLog(0, "serving (\\S+)\n").group(1));
    } catch (AssertionError e) {
      process.destroyForcibly();
      throw e;
    }
  }

  URI root() {
    return root;
  }

  Path jar(String name) {
    return site.resolve("plugins/" + name + ".jar");
  }

  /** Puts a whole jar in place at once. */
  void moveIn(String name, byte[] content) throws IOException {
    Files.move(Files.write(site.resolve("upload"), content), jar(name), ATOMIC_MOVE);
  }

  /** Returns the status, a space and the text. */
  String get(String path) throws IOException, InterruptedException {
    HttpResponse<String> response =
        client.send(
            HttpRequest.newBuilder(root.resolve(path)).timeout(PATIENCE).build(),
            HttpResponse.BodyHandlers.ofString());
    return response.statusCode() + " " + response.body();
  }

  String log() throws IOException {
    return new String(Files.readAllBytes(site.resolve("log")), UTF_8);
  }

  Matcher awaitLog(int from, String regex) throws Exception {
    Matcher matcher = Pattern.compile(regex).matcher("");
    await("a line like " + regex, () -> matcher.reset(log()).find(from));
    return matcher;
  }

  void awaitReply(String path, String reply) throws Exception {
    await("the reply " + reply, () -> get(path).equals(reply));
  }

  void await(String what, Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.call()) {
      if (!process.isAlive() || Instant.now().isAfter(deadline)) {
        throw new AssertionError("Waited in vain for " + what + ". The log:\n" + log());
      }
      Thread.sleep(5);
    }
  }

  /** Collects garbage, and counts the loaded classes of one name. */
  long copiesOf(String className) {
    jcmd("GC.run");
    return jcmd("VM.class_hierarchy", className)
        .lines()
        .filter(line -> line.contains(className + "/"))
        .count();
  }

  private String jcmd(Object... command) {
    return new Shell(jdk, site)
        .run(jdk.home().resolve("bin/jcmd"), process.pid(), Shell.words(command))
        .success();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
