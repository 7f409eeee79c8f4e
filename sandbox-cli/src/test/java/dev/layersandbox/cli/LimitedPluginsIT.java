package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** Replacing and undeploying gives a limited layer nothing that its policy withholds. */
class LimitedPluginsIT {
  private static final String PLUGIN =
      """
      package plugin;
      import java.nio.file.*;
      public class Plugin implements java.util.function.Function<String, String>, AutoCloseable {
        public String apply(String file) {
          try {
            Files.write(Paths.get(file), new byte[1]);
            return "wrote";
          } catch (SecurityException e) {
            return "denied";
          } catch (java.io.IOException e) {
            return e.toString();
          }
        }
        public void close() { System.out.println("closing: " + apply("outside")); }
      }
      """;

  private static final String HOST =
      """
      package host;
      import dev.layersandbox.layers.*;
      import java.lang.management.ManagementFactory;
      import java.nio.file.*;
      import java.time.Duration;
      import java.util.*;
      import java.util.function.Function;
      import javax.management.*;
      public class Host {
        @SuppressWarnings("unchecked")
        public static void main(String[] args) throws Exception {
          List<LayerEvent> kept = new java.util.concurrent.CopyOnWriteArrayList<>();
          LayerManager manager = LayerManager.builder().onEvent(kept::add).build();
          LayerSpec spec = LayerSpec.named("p").classpath("plugin.jar").policy(Policy.builder().write("tmp").build()).build();
          manager.deploy(spec);
          Function<String, String> plugin = manager.service("p", Function.class);
          System.out.println("granted: " + plugin.apply("tmp/own"));
          System.out.println("copy: " + plugin.apply("tmp/sandbox-private-1-plugin.jar"));
          LayerManagerMXBean bean = JMX.newMXBeanProxy(ManagementFactory.getPlatformMBeanServer(),
              new ObjectName("dev.layersandbox:type=LayerManager,name=default"), LayerManagerMXBean.class);
          System.out.println("denials: " + bean.getLayers().get(0).getDenialCount());
          Retirement old = manager.replace(spec).retirement();
          System.out.println("unloaded: " + old.awaitUnloaded(Duration.ofSeconds(30)));
          System.out.println("jar: " + plugin.apply("plugin.jar"));
          manager.close();
          kept.forEach(event -> System.out.print(event.kind() + " "));
          System.out.println(Arrays.toString(new java.io.File("tmp").list()));
        }
      }
      """;

  @EachJdk
  void policyHoldsThroughALayersLifeAndItsDenialsKeepNothing(Jdk jdk, @TempDir Path directory)
      throws IOException {
    JarBuilder.of(PLUGIN)
        .file("META-INF/services/java.util.function.Function", "plugin.Plugin")
        .writeTo(directory.resolve("plugin.jar"));
    JarBuilder.of(HOST).against(Shell.libraries()).writeTo(directory.resolve("host.jar"));
    Path temp = Files.createDirectory(directory.resolve("tmp"));

    assertThat(
            new Shell(jdk, directory)
                .host(true, "host.jar", "-Djava.io.tmpdir=" + temp, "host.Host")
                .success())
        .isEqualTo(
            """
        granted: wrote
        copy: denied
        denials: 1
        closing: denied
        unloaded: true
        jar: denied
        closing: denied
        DEPLOY DENIAL REPLACE DENIAL UNLOAD DENIAL UNDEPLOY DENIAL [own]
        """);
  }
}
