package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What each layer has of its own, and what its host hears of it. */
class TenantStateIT {
  @TempDir Path directory;

  @EachJdk
  void aTenantThatGetsAnothersLoaderCannotReadItsResources(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .run(
                """
                lib = library("lib", reading("lib").library());
                Files.copy(Paths.get("tenant.jar"), Paths.get("other.jar"));
                a = tenant("a", reading("a"), "lib");
                b = code(LayerSpec.named("b").parents("lib").classpath("other.jar").policy(Policy.none()), "tenant");
                URL ofB = b.getClass().getResource("Guest.class");
                Callable<Integer> read = () -> ofB.openStream().read();
                show("owner", b.call(read));
                show("its library", lib.call(read));
                show("host", read.call());
                show("sibling", outcome(() -> a.call(read)));
                show("sibling, as a jar", outcome(() -> a.call(() -> ((JarURLConnection) ofB.openConnection()).getJarFile())));
                """);

    assertThat(out)
        .isEqualTo(
            """
            owner: 202
            its library: 202
            host: 202
            sibling: layer "a" may not read DIR/other.jar
            sibling, as a jar: layer "a" may not read DIR/other.jar
            """);
  }

  @EachJdk
  void eachLayerHasItsOwnPropertiesAndTempDirectory(Jdk jdk) {
    String out =
        new TenantHost(jdk, directory)
            .option("-Dhost.secret=s")
            .option("-Dhost.shown=v")
            .run(
                """
                lib = library(LayerSpec.named("lib").properties(Map.of("who", "lib", "of.lib", "l")));
                a = tenant(LayerSpec.named("a").parents("lib").properties(Map.of("who", "a"))
                    .policy(Policy.builder().property("host.shown").build()));
                b = tenant("b", Policy.builder(), "lib");
                Callable<String> look = () -> Stream.of("who", "of.lib", "set", "host.secret", "host.shown")
                    .map(key -> System.getProperty(key, "-") + System.getProperties().getProperty(key, "-"))
                    .collect(Collectors.joining(" "));
                b.call(() -> System.setProperty("set", "b"));
                b.call(() -> System.getProperties().put("host.shown", "b"));
                a.call(() -> System.clearProperty("host.secret"));
                show("a", a.call(look));
                show("b", b.call(look));
                show("library for a", a.call(() -> lib.call(look)));
                show("library for b", b.call(() -> lib.call(look)));
                show("a's task", a.call(() -> ForkJoinPool.commonPool().submit(look)).get());
                show("host", look.call());

                Callable<Set<Path>> temp = () -> new HashSet<>(List.of(
                    File.createTempFile("one", null).toPath().getParent(),
                    Files.createTempFile("two", null).getParent(),
                    Files.createTempDirectory("three").getParent(),
                    Paths.get(System.getProperty("java.io.tmpdir"))));
                Set<Path> ofA = a.call(temp);
                Set<Path> ofB = b.call(temp);
                show("directories", ofA.size() + " " + ofB.size() + " " + ofA.equals(ofB));
                show("library uses its caller's", a.call(() -> lib.call(temp)).equals(ofA));
                Path other = ofA.iterator().next();
                show("another's", outcome(() -> b.call(() -> Files.createTempFile(other, "x", null)))
                    .replaceAll("sandbox-.*", "..."));
                show("host's", File.createTempFile("host", null).getParent());
                Files.createSymbolicLink(other.resolve("link"), Paths.get("data").toAbsolutePath());
                manager.close();
                show("after close", Arrays.toString(new File("tmp").list((d, n) -> n.startsWith("sandbox-"))));
                show("linked files", readable());
                """);

    assertThat(out)
        .isEqualTo(
            """
            a: aa -- -- -- vv
            b: -- -- bb -- bb
            library for a: aa ll -- -- vv
            library for b: liblib ll bb -- bb
            a's task: aa -- -- -- vv
            host: -- -- -- ss vv
            directories: 1 1 false
            library uses its caller's: true
            another's: layer "b" may not write DIR/tmp/...
            host's: DIR/tmp
            after close: []
            linked files: a b host lib
            """);
  }

  @EachJdk
  void aRunDeletesItsTempDirectoryAfterTheShutdownHooks(Jdk jdk) {
    Programs.main(
            """
            Path file = Files.createTempFile("x", null);
            show(file.getParent());
            Runtime.getRuntime().addShutdownHook(new Thread(() -> show(Files.exists(file))));
            if (args.length > 0) System.exit(3);
            """)
        .writeTo(directory.resolve("app.jar"));

    for (List<String> arguments : List.of(List.<String>of(), List.of("exit"))) {
      List<String> lines =
          new Shell(jdk, directory).sandbox("run", "-cp", "app.jar", "p.Main", arguments).lines();

      assertThat(lines).hasSize(2).endsWith("true");
      assertThat(Path.of(lines.get(0))).doesNotExist();
    }
  }

  @Test
  void everyListenerHearsOfASwallowedDenialEvenIfAnotherThrows() {
    Shell.Result result =
        new TenantHost(Jdk.current(), directory)
            .tenant("return outcome(() -> new FileReader(\"data/b\"));")
            .result(
                """
                manager = LayerManager.builder().share(Probe.class)
                    .onDenial(denial -> { throw new IllegalStateException("first listener"); })
                    .onDenial(denial -> { throw new AssertionError("second listener"); })
                    .onDenial(denial -> show("listener may read", readable()))
                    .onDenial(denials::add).build();
                standard();
                show("guest", a.script(null));
                for (Denial denial : denials) {
                  show("event", String.join(" ", denial.layer(), denial.key(), denial.resource(),
                      denial.frame().replaceAll("\\\\$.*\\\\(|:\\\\d+", " ")));
                }
                """);

    assertThat(result.success())
        .isEqualTo(
            """
            listener may read: a b host lib
            guest: layer "a" may not read DIR/data/b
            event: a read DIR/data/b tenant.Guest.lambda Guest.java )
            """);
    assertThat(result.err()).contains("first listener", "second listener");
  }

  @EachJdk
  void aModuleLinksToRightsWithoutTheHostSharingIt(Jdk jdk) {
    JarBuilder.of(
            "module m { requires static dev.layersandbox.layers; }",
            """
            package m;
            import dev.layersandbox.layers.Rights;
            public class Main {
              public static void main(String[] args) throws Exception {
                System.out.println(Rights.own(Rights.wrap(() -> "linked")));
              }
            }
            """)
        .against(Shell.libraries())
        .writeTo(directory.resolve("m.jar"));

    assertThat(new Shell(jdk, directory).sandbox("run", "-p", "m.jar", "-m", "m/m.Main"))
        .isEqualTo(new Shell.Result(0, "linked\n", ""));
  }
}
