package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import dev.layersandbox.fixtures.RealJars;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An application finds itself and the JDK where it expects them, and nothing of the sandbox. */
class VisibilityIT {
  @TempDir Path directory;

  @EachJdk
  void theSystemAndContextLoadersShowTheApplicationAndHideTheSandbox(Jdk jdk) {
    Path app =
        Programs.main(
                """
                ClassLoader own = Main.class.getClassLoader();
                show(Thread.currentThread().getContextClassLoader() == own);
                show(ClassLoader.getSystemClassLoader() == own);
                show(new URLClassLoader(new URL[0]).loadClass("p.Main") == Main.class);
                java.util.concurrent.CompletableFuture<Object> pooled =
                    new java.util.concurrent.CompletableFuture<>();
                java.util.concurrent.ForkJoinPool.commonPool().execute(
                    () -> pooled.complete(Thread.currentThread().getContextClassLoader() == own));
                // Waiting with get() could run the task on this thread.
                while (!pooled.isDone()) Thread.sleep(5);
                show(pooled.get());
                show(System.getProperty("java.class.path"));
                show(System.getProperty("sun.java.command"));
                show(text(ClassLoader.getSystemResourceAsStream("p/a b.txt")));
                URL url = ClassLoader.getSystemResource("p/a b.txt");
                show(url + " " + text(new URL(url.toString()).openStream()));
                show(Collections.list(ClassLoader.getSystemResources("META-INF/MANIFEST.MF")));
                show(Main.class.getProtectionDomain().getCodeSource().getLocation());
                for (ClassLoader loader = own; loader != null; loader = loader.getParent()) {
                  for (String name : List.of(
                      "picocli.CommandLine", "org.objectweb.asm.Type", "jakarta.json.Json",
                      "org.eclipse.parsson.JsonProviderImpl", "dev.layersandbox.cli.Main",
                      "dev.layersandbox.agent.Agent", "dev.layersandbox.layers.Layer")) {
                    ClassLoader asked = loader;
                    if (attempt(() -> asked.loadClass(name)) instanceof Class
                        || loader.getResource(name.replace('.', '/') + ".class") != null) {
                      show(loader + " sees " + name);
                    }
                  }
                }
                """)
            .file("p/a b.txt", "a resource")
            .writeTo(directory.resolve("app.jar"));

    assertThat(new Shell(jdk, directory).sameAsJava("-cp", app, "p.Main", "x").success())
        .startsWith("true\ntrue\ntrue\ntrue\n" + app + "\np.Main x\na resource\n")
        .doesNotContain("sees");
  }

  @Test
  void aMissingClassIsReportedByTheNameThatWasAskedFor() {
    Programs.main(
            """
            for (String name : List.of("q.Absent", "p.Absent", "java.util.Absent")) {
              try {
                Class.forName(name);
              } catch (ClassNotFoundException e) {
                show(e.getMessage() + " " + e.getCause());
              }
            }
            """)
        .writeTo(directory.resolve("app.jar"));

    assertThat(new Shell(Jdk.current(), directory).sameAsJava("-cp", "app.jar", "p.Main").success())
        .isEqualTo("q.Absent null\np.Absent null\njava.util.Absent null\n");
  }

  @Test
  void anApplicationMayBringOtherVersionsOfTheSandboxsLibraries() {
    List<Path> libraries =
        RealJars.of(
            "info.picocli:picocli:4.6.3",
            "org.ow2.asm:asm:9.5",
            "org.eclipse.parsson:parsson:1.1.5");
    Programs.main(
            """
            show(picocli.CommandLine.class.getField("VERSION").get(null));
            for (Class<?> type : List.of(
                org.objectweb.asm.Type.class, jakarta.json.spi.JsonProvider.provider().getClass())) {
              URL jar = type.getProtectionDomain().getCodeSource().getLocation();
              show(new File(jar.getPath()).getName());
            }
            """,
            "module app { requires info.picocli; requires org.objectweb.asm; requires jakarta.json; }")
        .against(libraries)
        .writeTo(directory.resolve("app.jar"));
    Shell shell = new Shell(Jdk.current(), directory);
    String path = Shell.path("app.jar", libraries);

    assertThat(shell.sameAsJava("-cp", path, "p.Main").success())
        .isEqualTo(shell.sameAsJava("-p", path, "-m", "app/p.Main").success())
        .isEqualTo("4.6.3\nasm-9.5.jar\nparsson-1.1.5.jar\n");
  }

  @EachJdk
  void theJdksOwnServicesAreFound(Jdk jdk) {
    Programs.main(
            """
            show(java.util.spi.ToolProvider.findFirst("jar").isPresent());
            Files.write(Paths.get("Uses.java"), List.of("class Uses { p.Main main; }"));
            show(javax.tools.ToolProvider.getSystemJavaCompiler().run(null, null, null, "Uses.java"));
            show(attempt(() -> Class.forName("java.util.random.RandomGenerator")
                .getMethod("getDefault").invoke(null).getClass().getSimpleName()));
            show(java.security.KeyPairGenerator.getInstance("EC").getProvider().getName());
            show(java.nio.file.spi.FileSystemProvider.installedProviders().size());
            show(java.sql.Date.valueOf("2020-02-03"));
            """)
        .writeTo(directory.resolve("app.jar"));

    assertThat(new Shell(jdk, directory).sameAsJava("-cp", "app.jar", "p.Main").success())
        .startsWith("true\n0\n")
        .contains(jdk.release() >= 17 ? "L32X64MixRandom" : "ClassNotFoundException");
  }

  @EachJdk
  void theJdkFindsTheApplicationsProvidersThroughTheSystemLoader(Jdk jdk) {
    Programs.main(
            """
            show(java.util.logging.LogManager.getLogManager().getClass().getName());
            show(System.LoggerFinder.getLoggerFinder().getClass().getName());
            show(java.nio.charset.Charset.forName("x-mine"));
            show(attempt(() -> new URL("mine:thing").getProtocol()));
            show(attempt(() -> java.nio.file.spi.FileSystemProvider.installedProviders().stream()
                .anyMatch(provider -> provider.getScheme().equals("jimfs"))));
            """,
            "package p; public class Logs extends java.util.logging.LogManager {}",
            """
            package p;
            public class Finder extends System.LoggerFinder {
              public System.Logger getLogger(String name, Module module) {
                return new System.Logger() {
                  public String getName() { return name; }
                  public boolean isLoggable(Level level) { return false; }
                  public void log(Level l, java.util.ResourceBundle b, String m, Throwable t) {}
                  public void log(Level l, java.util.ResourceBundle b, String m, Object... p) {}
                };
              }
            }
            """,
            """
            package p;
            import java.nio.charset.Charset;
            public class Charsets extends java.nio.charset.spi.CharsetProvider {
              public java.util.Iterator<Charset> charsets() { return java.util.Collections.emptyIterator(); }
              public Charset charsetForName(String name) {
                return name.equals("x-mine") ? Charset.forName("UTF-16") : null;
              }
            }
            """,
            """
            package p;
            import java.net.*;
            public class Urls extends java.net.spi.URLStreamHandlerProvider {
              public URLStreamHandler createURLStreamHandler(String protocol) {
                return !protocol.equals("mine") ? null : new URLStreamHandler() {
                  protected URLConnection openConnection(URL url) { return null; }
                };
              }
            }
            """)
        .file("META-INF/services/java.lang.System$LoggerFinder", "p.Finder")
        .file("META-INF/services/java.nio.charset.spi.CharsetProvider", "p.Charsets")
        .file("META-INF/services/java.net.spi.URLStreamHandlerProvider", "p.Urls")
        .writeTo(directory.resolve("app.jar"));
    String path = Shell.path("app.jar", RealJars.of("com.google.jimfs:jimfs:1.3.0"));

    assertThat(
            new Shell(jdk, directory)
                .sameAsJava("-Djava.util.logging.manager=p.Logs", "-cp", path, "p.Main")
                .success())
        .isEqualTo("p.Logs\np.Finder\nUTF-16\nmine\ntrue\n");
  }

  @EachJdk
  void aModuleMayRequireAJdkModuleThatIsNotResolvedByDefault(Jdk jdk) {
    Programs.main(
            "show(Main.class.getModule().getLayer().findModule(\"java.se\").isPresent());",
            "module app { requires java.se; }")
        .writeTo(directory.resolve("app.jar"));

    assertThat(new Shell(jdk, directory).sameAsJava("-p", "app.jar", "-m", "app/p.Main").success())
        .isEqualTo("true\n");
  }

  @Test
  void aChildJvmStartedWithTheClassPathPropertyFindsTheApplication() {
    Programs.main(
            """
            new ProcessBuilder(System.getProperty("java.home") + "/bin/java",
                    "-cp", System.getProperty("java.class.path"), "q.Child")
                .inheritIO().start().waitFor();
            """)
        .writeTo(directory.resolve("app.jar"));
    JarBuilder.of(
            "package q; public class Child { public static void main(String[] a) { System.out.println(\"child\"); } }")
        .writeTo(directory.resolve("lib/child.jar"));

    assertThat(
            new Shell(Jdk.current(), directory)
                .sameAsJava("-cp", Shell.path("app.jar", "lib/*"), "p.Main")
                .success())
        .isEqualTo("child\n");
  }
}
