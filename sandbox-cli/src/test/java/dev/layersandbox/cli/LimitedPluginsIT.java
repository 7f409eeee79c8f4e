package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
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

  @Test
  void methodsThatAProviderInheritsFromTheHostHaveTheLayersLimits(@TempDir Path directory) {
    Path host =
        JarBuilder.of(
                """
        package api;
        public interface Job {
          default Object byDefault() { return new java.io.File("secret").exists(); }
          Object inherited();
          abstract class Base implements Job {
            public Object inherited() { return new java.io.File("secret").exists(); }
          }
        }
        """,
                """
        package host;
        import dev.layersandbox.layers.*;
        public class Host {
          public static void main(String[] args) {
            LayerManager manager = LayerManager.builder().share(api.Job.class).build();
            manager.deploy(LayerSpec.named("p").classpath("plugin.jar").policy(Policy.none()).build());
            api.Job job = manager.service("p", api.Job.class);
            for (Runnable call : new Runnable[] {job::byDefault, job::inherited}) {
              try { call.run(); } catch (SecurityException e) { System.out.println("denied"); }
            }
          }
        }
        """)
            .against(Shell.libraries())
            .writeTo(directory.resolve("host.jar"));
    JarBuilder.of("package plugin; public class Plugin extends api.Job.Base {}")
        .against(host)
        .file("META-INF/services/api.Job", "plugin.Plugin")
        .writeTo(directory.resolve("plugin.jar"));

    assertThat(new Shell(Jdk.current(), directory).host(true, host, "host.Host").success())
        .isEqualTo("denied\ndenied\n");
  }

  @Test
  void resourcesOfASharedPackageCanBeReadAndTheHostsOthersCannot(@TempDir Path directory) {
    JarBuilder host =
        JarBuilder.of(
                "package api; public interface Api {}",
                """
        package host;
        import dev.layersandbox.layers.*;
        public class Host {
          public static void main(String[] args) {
            LayerManager.builder().share(api.Api.class).build()
                .deploy(LayerSpec.named("p").classpath("plugin.jar").policy(Policy.none()).build())
                .services(Runnable.class).get(0).run();
          }
        }
        """)
            .against(Shell.libraries())
            .file("api/text", "shared")
            .file("secret", "secret");
    JarBuilder.of(
            """
        package plugin;
        public class Plugin implements Runnable {
          public void run() {
            for (String name : new String[] {"text", "../secret"}) {
              try {
                java.net.URL url = new java.net.URL(getClass().getResource("/api/text"), name);
                System.out.println(new String(url.openStream().readAllBytes()));
              } catch (Exception e) {
                System.out.println(e.getClass().getSimpleName());
              }
            }
          }
        }
        """)
        .file("META-INF/services/java.lang.Runnable", "plugin.Plugin")
        .writeTo(directory.resolve("plugin.jar"));

    for (Path form :
        List.of(
            host.writeTo(directory.resolve("host.jar")),
            host.explodeTo(directory.resolve("classes")))) {
      assertThat(new Shell(Jdk.current(), directory).host(true, form, "host.Host").success())
          .isEqualTo("shared\nSecurityException\n");
    }
  }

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
