package dev.layersandbox.benchmarks.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.layersandbox.fixtures.JarBuilder;
import dev.layersandbox.fixtures.RealJars;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** What is launched: a hello module, and published programs that each do a small job. */
enum Program {
  HELLO,
  HELLO_CONFIG,
  CHECKSTYLE,
  H2,
  RHINO,
  GROOVY,
  JETTY,
  JUNIT,
  JACKSON;

  static final String H2_JAR = "com.h2database:h2:2.3.232";
  static final String JETTY_JAR = "org.eclipse.jetty:jetty-server:9.4.57.v20241219";

  boolean isHello() {
    return this == HELLO || this == HELLO_CONFIG;
  }

  /** Writes the job's files into a new directory. */
  Job prepare(Path directory) throws IOException {
    return switch (this) {
      case HELLO -> hello(directory).form(Job.Form.MODULE);
      case HELLO_CONFIG -> hello(directory).form(Job.Form.CONFIGURED_MODULE);
      case CHECKSTYLE -> checkstyle(directory);
      case H2 -> h2(directory);
      case RHINO -> rhino(directory);
      case GROOVY -> groovy(directory);
      case JETTY -> jetty(directory);
      case JUNIT -> junit(directory);
      case JACKSON -> jackson(directory);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static Job hello(Path directory) throws IOException {
    // Layrry can only call a main class that is exported.
    JarBuilder module = JarBuilder.of("module hello { exports job; }", resource("Hello.java"));
    return new Job(directory, "job.Hello")
        .jars(List.of(module.writeTo(directory.resolve("hello.jar"))))
        .expect(0, "Hello\n");
  }

  private static Job checkstyle(Path directory) throws IOException {
    return new Job(directory, "com.puppycrawl.tools.checkstyle.Main")
        .jars(RealJars.of("com.puppycrawl.tools:checkstyle:10.21.1"))
        // It uses ResourceBundle.Control, which a named module may not.
        .cannotRunOn(Contender.LAYRRY, Contender.JAVA_P)
        .jdkModules(
            "java.compiler java.desktop java.instrument java.logging java.management java.naming java.security.jgss java.sql java.xml jdk.unsupported")
        .input("checks.xml", resource("checks.xml"))
        .input("src/A.java", "import java.util.List;\nclass A { int size() { return 17; } }\n")
        .arguments("-c", "checks.xml", "src")
        .expect(
            3, "Starting audit...\n.*UnusedImports]\n.*MatchXpath]\n.*MagicNumber]\nAudit done.\n");
  }

  private static Job h2(Path directory) throws IOException {
    String sql = "create table t as select x from system_range(1, 100); select sum(x) from t";
    return new Job(directory, "org.h2.tools.Shell")
        .jars(RealJars.of(H2_JAR))
        .jdkModules(
            "java.compiler java.desktop java.instrument java.logging java.management java.naming java.scripting java.sql java.transaction.xa java.xml jdk.net")
        .writesScratch()
        .arguments("-url", "jdbc:h2:./scratch/db", "-user", "sa", "-password", "pw", "-sql", sql)
        .expect(0, "\\(Update count.*\nSUM\\(X\\)\n5050\n\\(1 row.*\n");
  }

  private static Job rhino(Path directory) throws IOException {
    return new Job(directory, "org.mozilla.javascript.tools.shell.Main")
        .jars(RealJars.of("org.mozilla:rhino:1.7.15"))
        .jdkModules("java.desktop java.xml")
        .input("job.js", resource("job.js"))
        .arguments("job.js")
        .expect(0, "\\{\"squares\":\\[1,4,9]}\nfrom an adapter\n");
  }

  private static Job groovy(Path directory) throws IOException {
    return new Job(directory, "groovy.ui.GroovyMain")
        .jars(RealJars.of("org.apache.groovy:groovy:4.0.28"))
        // Scripts need the context class loader, which Layrry does not set.
        .cannotRunOn(Contender.LAYRRY)
        .jdkModules("java.compiler java.desktop java.logging java.management java.prefs java.xml")
        .input("job.groovy", resource("job.groovy"))
        .arguments("job.groovy")
        .expect(0, "\\[Point\\(1, 1\\), Point\\(2, 4\\)]\n42\n");
  }

  private static Job jetty(Path directory) throws IOException {
    return driver(directory, JETTY_JAR, "ServeOnce")
        .jdkModules("java.desktop java.logging java.management java.naming java.sql java.xml")
        .input("site/page.html", "<p>served</p>")
        .grant("listen", "127.0.0.1")
        .grant("connect", "127.0.0.1")
        .expect(0, "text/html <p>served</p>\n");
  }

  private static Job junit(Path directory) throws IOException {
    return new Job(directory, "org.junit.platform.console.ConsoleLauncher")
        .jars(
            RealJars.of(
                "org.junit.platform:junit-platform-console-standalone:1.11.4",
                "commons-cli:commons-cli:1.9.0",
                "commons-cli:commons-cli:jar:tests:1.9.0"))
        // The tests share a package with the library.
        .cannotRunOn(Contender.LAYRRY, Contender.JAVA_P)
        .jdkModules("java.logging java.sql java.xml")
        .arguments(
            "execute", "--select-package=org.apache.commons.cli.bug", "--disable-ansi-colors")
        .expect(0, "(?s).* 37 tests successful .* 0 tests failed .*");
  }

  private static Job jackson(Path directory) throws IOException {
    return driver(directory, "com.fasterxml.jackson.core:jackson-databind:2.18.2", "TotalOrder")
        .jdkModules("java.desktop java.sql java.xml")
        .input("order.json", resource("order.json"))
        .expect(0, "\\{\"customer\":\"Ada\",\"total\":47}\n");
  }

  /** Returns a job whose main class is compiled from a resource, against a published library. */
  static Job driver(Path directory, String coordinates, String main, String... helpers)
      throws IOException {
    List<Path> library = RealJars.of(coordinates);
    String[] sources = new String[helpers.length + 1];
    for (int i = 0; i < sources.length; i++) {
      sources[i] = resource((i == 0 ? main : helpers[i - 1]) + ".java");
    }
    Path jar = JarBuilder.of(sources).against(library).writeTo(directory.resolve("driver.jar"));
    return new Job(directory, "job." + main).jars(List.of(jar)).jars(library);
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = Program.class.getResourceAsStream("/jobs/" + name)) {
      return new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8);
    }
  }
}
