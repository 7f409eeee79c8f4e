package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Host programs and plugins, of which a test gives only the statements. A plugin is a {@code
 * Function} service, and is built once in a directory that all of a class's tests share.
 */
final class PluginHost {
  private static final String IMPORTS =
      """
      import java.nio.file.*;
      import java.sql.Connection;
      import java.sql.DriverManager;
      import java.time.Duration;
      import java.util.*;
      import java.util.concurrent.*;
      import java.util.function.*;
      import java.util.stream.*;
      """;
  private static final String PLUGIN =
      """
      public class Plugin implements Function<Object, Object> {
        public Object apply(Object given) {
          try {
            return run(given);
          } catch (Throwable e) {
            while (e.getCause() != null) e = e.getCause();
            return e.toString().split("\\n")[0];
          }
        }
        Object run(Object given) throws Throwable {
      %s
        }
      %s
      }
      """;
  private static final String HOST =
      """
      import dev.layersandbox.layers.*;
      public class Host {
        static final LayerManager manager = LayerManager.builder().build();
        static LayerSpec.Builder layer(String name, String... classPath) {
          return LayerSpec.named(name).classpath(classPath).policy(Policy.all());
        }
        static void deploy(LayerSpec.Builder spec) { manager.deploy(spec.build()); }
        @SuppressWarnings("unchecked")
        static Object call(String layer, Object given) {
          return manager.layer(layer).get().services(Function.class).get(0).apply(given);
        }
        static void show(String name, Object value) { System.out.println(name + ": " + value); }
        public static void main(String[] args) throws Throwable {
      %s
          System.exit(0);
        }
      %s
      }
      """;

  private PluginHost() {}

  /** Returns a jar with {@code Plugin} in a package, whose statements return a result. */
  static JarBuilder plugin(
      String packageName, String statements, String members, String... otherSources) {
    List<String> sources = new ArrayList<>(List.of(otherSources));
    sources.add("package " + packageName + ";" + IMPORTS + PLUGIN.formatted(statements, members));
    return JarBuilder.of(sources.toArray(String[]::new))
        .file("META-INF/services/java.util.function.Function", packageName + ".Plugin");
  }

  static JarBuilder host(String statements, String members) {
    return JarBuilder.of("package host;" + IMPORTS + HOST.formatted(statements, members))
        .against(Shell.libraries());
  }

  static List<String> agent(Jdk jdk) {
    String agent = "-javaagent:" + Shell.DISTRIBUTION.resolve("lib/sandbox-agent.jar");
    return jdk.release() <= 15 ? List.of(agent, "--illegal-access=deny") : List.of(agent);
  }

  /** Returns the output of a host that warned of nothing. */
  static String run(Jdk jdk, Path directory, Object options, Object classPath, Object... args) {
    Shell.Result result = result(jdk, directory, options, classPath, args);
    assertThat(result.err()).as(result.out()).isEmpty();
    return result.success();
  }

  static Shell.Result result(
      Jdk jdk, Path directory, Object options, Object classPath, Object... args) {
    return new Shell(jdk, directory)
        .java(options, "-cp", Shell.path(classPath, Shell.libraries()), "host.Host", List.of(args));
  }
}
