package dev.layersandbox.cli;

/** The API, the host and the plugin of {@link SharingIT}. */
final class SharingSources {
  static final String GREETER =
      """
      package com.acme.api;
      public interface Greeter { String greet(Caller caller) throws Exception; }
      """;

  /** Its methods are the first to need a class and a resource, and run under a plugin's policy. */
  static final String CALLER =
      """
      package com.acme.api;
      public class Caller {
        public String copy() throws Exception { return com.acme.internal.Secret.copy(); }
      }
      """;

  static final String SECRET =
      """
      package com.acme.internal;
      public class Secret {
        public static String copy() throws Exception {
          try (java.io.InputStream in = Secret.class.getResourceAsStream("/api-resource.txt")) {
            return new String(in.readAllBytes());
          }
        }
      }
      """;

  static final String BUNDLED_CALLER =
      """
      package com.acme.api;
      public class Caller { public String copy() throws Exception { return "bundled"; } }
      """;

  static final String HOST =
      """
      package host;
      import com.acme.api.*;
      import dev.layersandbox.layers.*;
      import java.nio.file.*;
      import java.time.Duration;
      import java.util.*;
      public class Host implements Greeter, Runnable {
        public String greet(Caller caller) { return "the host's provider"; }
        public void run() {}
        public static void main(String[] args) throws Exception {
          System.out.println("providers " + ServiceLoader.load(Greeter.class).stream().count());
          Path configuration = Paths.get(args[0]);
          List<String> denied = new ArrayList<>();
          try (LayerManager manager = LayerManager.builder().share(Greeter.class)
              .onDenial(denial -> denied.add(Paths.get(denial.resource()).getFileName().toString()))
              .build()) {
            for (Layer layer : manager.deploy(configuration)) {
              String answer = manager.service(layer.name(), Greeter.class).greet(new Caller());
              System.out.println(layer.name() + ": " + answer + ", denied " + denied);
              denied.clear();
            }
            Retirement old = manager.replace(configuration).retirement();
            System.out.println(
                old.awaitUnloaded(Duration.ofSeconds(60)) ? "unloaded" : old.pins());
          }
        }
      }
      """;

  static final String PLUGIN =
      """
      package plugin;
      import com.acme.api.*;
      import java.io.InputStream;
      import java.net.URL;
      import java.util.*;
      public class Plugin implements Greeter {
        public String greet(Caller caller) throws Exception {
          // An interrupt closes Spring Boot's jar, which it must open again under this policy.
          Thread.currentThread().interrupt();
          try {
            return answer(caller);
          } finally {
            Thread.interrupted();
          }
        }
        static String answer(Caller caller) throws Exception {
          return (Plugin.class.getModule().isNamed() ? "named" : "unnamed")
              + ", API " + caller.copy() + " " + new Caller().copy()
              + ", reads " + read("granted.txt") + " " + read("secret.txt") + " " + ownResource()
              + ", sees " + visible();
        }
        static String read(String file) throws Exception {
          try (InputStream in = new java.io.FileInputStream(file)) {
            return new String(in.readAllBytes());
          } catch (SecurityException denied) {
            return "-";
          }
        }
        // Parsed again, the URL gets the JVM's handler, which may be Spring Boot's.
        static String ownResource() throws Exception {
          URL url = new URL(Plugin.class.getResource("/plugin-resource.txt").toString());
          try (InputStream in = url.openStream()) {
            return new String(in.readAllBytes());
          }
        }
        static Set<String> visible() throws Exception {
          Set<String> seen = new TreeSet<>();
          List<String> resources = new ArrayList<>(List.of("host-resource.txt", "api-resource.txt",
              "META-INF/services/java.lang.Runnable", "BOOT-INF/classes/host-resource.txt",
              "META-INF/services/jakarta.json.spi.JsonProvider"));
          ClassLoader own = Plugin.class.getClassLoader();
          for (ClassLoader loader : List.of(own, Thread.currentThread().getContextClassLoader())) {
            for (String name : List.of("host.Host", "com.acme.internal.Secret",
                "dev.layersandbox.layers.LayerManager", "dev.layersandbox.agent.Agent",
                "org.objectweb.asm.Type", "org.springframework.boot.loader.launch.JarLauncher")) {
              resources.add(name.replace('.', '/') + ".class");
              try {
                seen.add(Class.forName(name, false, loader).toString());
              } catch (ClassNotFoundException hidden) {
              }
            }
            for (String name : resources) {
              if (loader.getResource(name) != null || loader.getResources(name).hasMoreElements()
                  || loader.getResourceAsStream(name) != null) {
                seen.add(name);
              }
            }
            ServiceLoader.load(Greeter.class, loader).forEach(p -> seen.add(p.getClass().getName()));
            ServiceLoader.load(Runnable.class, loader).forEach(p -> seen.add(p.getClass().getName()));
          }
          return seen;
        }
      }
      """;

  private SharingSources() {}
}
