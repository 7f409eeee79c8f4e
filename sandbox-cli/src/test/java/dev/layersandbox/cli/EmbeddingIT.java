package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The layers of the two-Jackson sample, deployed by a host program. */
class EmbeddingIT {
  private static final Path SAMPLES =
      Shell.CHECKOUT.resolve("module-info-samples/target/repository");
  private static final String HOST =
      """
      package host;
      import dev.layersandbox.layers.*;
      import dev.layersandbox.repository.Repository;
      import java.nio.file.Paths;
      import java.util.*;
      public class Host {
        static LayerSpec.Builder layer(String name) {
          return LayerSpec.named(name).policy(Policy.all());
        }
        public static void main(String[] args) {
          try (LayerManager manager =
              LayerManager.builder().repository(Repository.at(Paths.get(args[0]))).build()) {
            manager.deploy(layer("shared").modules("com.x.api").build());
            manager.deploy(layer("old").parents("shared")
                .modules("com.x.json", "com.fasterxml.jackson.databind@2.15.4").build());
            manager.deploy(layer("new").parents("shared")
                .modules("com.x.json", "com.fasterxml.jackson.databind@2.18.2").build());
            Layer child =
                manager.deploy(layer("child").parents("old", "new").modules("child.jar").build());
            child.services(Runnable.class).forEach(Runnable::run);
          }
          System.out.println(ClassLoader.getSystemClassLoader() == Host.class.getClassLoader());
          System.out.println(
              Thread.currentThread().getContextClassLoader() == Host.class.getClassLoader());
        }
      }
      """;
  private static final String CHILD =
      """
      package child;
      import com.x.api.Greeter;
      import java.util.ServiceLoader;
      public class Child implements Runnable {
        public void run() {
          for (Greeter greeter : ServiceLoader.load(Greeter.class)) {
            System.out.println(greeter.greet("you") + " " + greeter.getClass().getModule());
          }
          ClassLoader loader = Child.class.getClassLoader();
          for (String name : new String[] {
              "host.Host", "org.eclipse.parsson.JsonProviderImpl", "jakarta.json.Json",
              "org.objectweb.asm.Type", "dev.layersandbox.layers.LayerManager"}) {
            try {
              System.out.println("sees " + loader.loadClass(name));
            } catch (ClassNotFoundException hidden) {
            }
            if (loader.getResource(name.replace('.', '/') + ".class") != null) {
              System.out.println("sees the file of " + name);
            }
          }
          System.out.println(
              loader.getResource("META-INF/services/jakarta.json.spi.JsonProvider"));
        }
      }
      """;
  private static final String EXPECTED =
      """
      {"hello":"you","jackson":"2.15.4"} module com.x.json
      {"hello":"you","jackson":"2.18.2"} module com.x.json
      null
      true
      true
      """;

  @TempDir static Path directory;

  @BeforeAll
  static void build() {
    JarBuilder.of(HOST, "module host { requires dev.layersandbox.layers; }")
        .against(Shell.libraries())
        .writeTo(directory.resolve("host.jar"));
    JarBuilder.of(
            CHILD,
            """
            module child {
              requires com.x.api;
              uses com.x.api.Greeter;
              provides java.lang.Runnable with child.Child;
            }
            """)
        .against(Shell.CHECKOUT.resolve("module-info-samples/api/target/classes"))
        .writeTo(directory.resolve("child.jar"));
  }

  @EachJdk
  void aClassPathHostWithoutTheAgentGetsEachProviderOnceAndStaysHidden(Jdk jdk) {
    assertThat(new Shell(jdk, directory).host(false, "host.jar", "host.Host", SAMPLES))
        .isEqualTo(new Shell.Result(0, EXPECTED, ""));
  }

  @Test
  void aClassPathHostWithTheAgentGetsEachProviderOnceAndStaysHidden() {
    assertThat(new Shell(Jdk.current(), directory).host(true, "host.jar", "host.Host", SAMPLES))
        .isEqualTo(new Shell.Result(0, EXPECTED, ""));
  }

  @Test
  void aModularHostWithoutTheAgentGetsEachProviderOnceAndStaysHidden() {
    assertThat(modularHost(Jdk.current(), List.of())).isEqualTo(new Shell.Result(0, EXPECTED, ""));
  }

  @EachJdk
  void aModularHostWithTheAgentGetsEachProviderOnceAndStaysHidden(Jdk jdk) {
    Path agent = Shell.DISTRIBUTION.resolve("lib/sandbox-agent.jar");

    assertThat(modularHost(jdk, List.of("-javaagent:" + agent)))
        .isEqualTo(new Shell.Result(0, EXPECTED, ""));
  }

  private static Shell.Result modularHost(Jdk jdk, List<String> options) {
    return new Shell(jdk, directory)
        .java(
            options,
            "-p",
            Shell.path("host.jar", Shell.libraries()),
            "-m",
            "host/host.Host",
            SAMPLES);
  }
}
