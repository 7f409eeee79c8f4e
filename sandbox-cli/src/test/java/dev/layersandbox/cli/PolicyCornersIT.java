package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** Corners of the JDK's API where what is judged could differ from what is done. */
class PolicyCornersIT {
  @TempDir Path directory;

  /** The host builds the tree, since a layer is refused as soon as it gets that deep. */
  @EachJdk
  void aLinkTooDeepToResolveLeadsNowhere(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .run(
                """
                Path out = Files.createDirectory(Paths.get("out")).toAbsolutePath();
                Deque<Path> made = new ArrayDeque<>();
                Path deep = out;
                for (int i = 0; i < 18; i++) {
                  String name = String.join("", Collections.nCopies(250, "d"));
                  made.push(Files.createDirectory(deep.resolve(name)));
                  made.push(deep = Files.createSymbolicLink(deep.resolve("s"), Paths.get(name)));
                }
                made.push(Files.createSymbolicLink(deep.resolve("up"), out));
                String secret = deep + "/up/../data/host";
                Callable<Integer> read = () -> new FileInputStream(secret).read();
                a = tenant("a", Policy.builder().write("out"));
                show("host", read.call());
                show("tenant", outcome(() -> a.call(read)));
                for (Path path : made) Files.delete(path);
                """);

    assertThat(out.lines())
        .containsExactly(
            "host: 104", "tenant: layer \"a\" may not read /(a path too long to resolve)");
  }

  @EachJdk(from = 11)
  void theHttpClientTakesNoHomeMadePath(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .release(11)
            .run(
                """
                a = tenant("a", Policy.builder());
                Path fake = (Path) java.lang.reflect.Proxy.newProxyInstance(
                    a.getClass().getClassLoader(), new Class<?>[] {Path.class},
                    (proxy, method, given) -> method.invoke(Paths.get("data/host"), given));
                show("send", outcome(() -> a.call(() -> java.net.http.HttpRequest.BodyPublishers.ofFile(fake))));
                show("save", outcome(() -> a.call(() -> java.net.http.HttpResponse.BodyHandlers.ofFileDownload(fake))));
                """);

    assertThat(out.lines())
        .hasSize(2)
        .allMatch(line -> line.contains("may not give the HTTP client a path of type"));
  }

  @EachJdk
  void theJdkHandsOutNoSecretOfTheHost(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .option("-Dhost.secret=s3cret")
            .run(
                """
                Authenticator.setDefault(new Authenticator() {
                  protected PasswordAuthentication getPasswordAuthentication() {
                    return new PasswordAuthentication("user", new char[0]);
                  }
                });
                Callable<Boolean> password = () ->
                    Authenticator.requestPasswordAuthentication("localhost", null, 1, "http", "", "basic") != null;
                Callable<Boolean> property = () ->
                    outcome(() -> javax.xml.stream.XMLInputFactory.newFactory("host.secret", null)).contains("s3cret");
                a = tenant("a", Policy.builder());
                show("host", password.call() + " " + property.call());
                show("tenant", a.call(password) + " " + a.call(property));
                """);

    assertThat(out.lines()).containsExactly("host: true true", "tenant: false false");
  }

  @EachJdk
  void aUdpClientDisconnectsAndEveryChangeOfPropertiesHolds(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .run(
                """
                DatagramSocket server = new DatagramSocket(0, InetAddress.getLoopbackAddress());
                a = tenant("a", Policy.builder().connect("127.0.0.1"));
                show("connected", a.call(() -> java.nio.channels.DatagramChannel.open()
                    .connect(server.getLocalSocketAddress()).disconnect().isConnected()));
                show("properties", a.call(() -> {
                  System.getProperties().computeIfAbsent("k", key -> "1");
                  System.getProperties().merge("k", "2", (old, more) -> "" + old + more);
                  System.getProperties().replace("k", "12", "3");
                  System.getProperties().compute("k", (key, old) -> old + "4");
                  System.setProperty("gone", "x");
                  System.getProperties().remove("gone", "x");
                  return System.getProperty("k") + " " + System.getProperty("gone");
                }));
                show("host", System.getProperty("k"));
                show("denials", denials.size());
                """);

    assertThat(out.lines())
        .containsExactly("connected: false", "properties: 34 null", "host: null", "denials: 0");
  }
}
