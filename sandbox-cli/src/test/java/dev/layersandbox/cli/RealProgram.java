package dev.layersandbox.cli;

import dev.layersandbox.fixtures.RealJars;
import java.nio.file.Path;
import java.util.List;

/** Published programs, each with a small job that it does in a test's directory. */
enum RealProgram {
  CHECKSTYLE(11, 3, "'17' is a magic number") {
    @Override
    List<String> prepare(Shell shell) {
      shell.write(
          "checks.xml",
          """
          <?xml version="1.0"?>
          <!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
              "https://checkstyle.org/dtds/configuration_1_3.dtd">
          <module name="Checker">
            <module name="TreeWalker">
              <module name="MagicNumber"/>
              <module name="UnusedImports"/>
              <module name="MatchXpath">
                <property name="query" value="//METHOD_DEF[./IDENT[@text='size']]"/>
              </module>
            </module>
          </module>
          """);
      shell.write("src/A.java", "import java.util.List;\nclass A { int size() { return 17; } }\n");
      return command(
          RealJars.of("com.puppycrawl.tools:checkstyle:10.21.1"),
          "com.puppycrawl.tools.checkstyle.Main",
          "-c",
          "checks.xml",
          "src");
    }
  },

  H2_SHELL(11, 0, "5050") {
    @Override
    List<String> prepare(Shell shell) {
      return command(
          RealJars.of("com.h2database:h2:2.3.232"),
          "org.h2.tools.Shell",
          "-url",
          "jdbc:h2:./data/db",
          "-user",
          "sa",
          "-password",
          "",
          "-sql",
          "create table t as select x from system_range(1, 100); select sum(x) from t");
    }

    @Override
    String normalise(String output) {
      return output.replaceAll("\\d+ ms", "N ms");
    }
  },

  RHINO(9, 4, "{\"squares\":[1,4,9]}") {
    @Override
    List<String> prepare(Shell shell) {
      shell.write(
          "job.js",
          """
          print(JSON.stringify({squares: [1, 2, 3].map(function (n) { return n * n; })}));
          new java.lang.Runnable({run: function () { print("from an adapter"); }}).run();
          quit(4);
          """);
      return List.of("-jar", RealJars.only("org.mozilla:rhino:1.7.15").toString(), "job.js");
    }
  },

  GROOVY(9, 0, "[Point(1, 1), Point(2, 4)]") {
    @Override
    List<String> prepare(Shell shell) {
      shell.write(
          "job.groovy",
          """
          @groovy.transform.Canonical class Point { int x, y }
          println((1..2).collect { new Point(it, it * it) })
          println Eval.me('6 * 7')
          """);
      return command(
          RealJars.of("org.apache.groovy:groovy:4.0.28"), "groovy.ui.GroovyMain", "job.groovy");
    }
  },

  JETTY(9, 0, "text/html <p>served from a jar</p>") {
    @Override
    List<String> prepare(Shell shell) {
      List<Path> jetty = RealJars.of("org.eclipse.jetty:jetty-server:9.4.57.v20241219");
      Path site =
          Programs.main(
                  """
                  org.eclipse.jetty.server.handler.ResourceHandler files =
                      new org.eclipse.jetty.server.handler.ResourceHandler();
                  files.setResourceBase(Main.class.getResource("/site/").toString());
                  org.eclipse.jetty.server.Server server =
                      new org.eclipse.jetty.server.Server(new InetSocketAddress("127.0.0.1", 0));
                  server.setHandler(files);
                  server.start();
                  URLConnection page =
                      server.getURI().resolve("/page.html").toURL().openConnection(Proxy.NO_PROXY);
                  show(page.getContentType() + " " + text(page.getInputStream()));
                  show(page.getHeaderField("Server"));
                  server.stop();
                  """)
              .file("site/page.html", "<p>served from a jar</p>")
              .file("jetty-logging.properties", "org.eclipse.jetty.LEVEL=WARN")
              .against(jetty)
              .writeTo(shell.file("site.jar"));
      return command(List.of(site, jetty), "p.Main");
    }

    @Override
    String normalise(String output) {
      return output.replaceAll("(?m)^.*Logging initialized.*$", "Logging initialized");
    }
  },

  JUNIT_CONSOLE(9, 0, " 0 tests failed") {
    @Override
    List<String> prepare(Shell shell) {
      return command(
          RealJars.of(
              "org.junit.platform:junit-platform-console-standalone:1.11.4",
              "commons-cli:commons-cli:1.9.0",
              "commons-cli:commons-cli:jar:tests:1.9.0"),
          "org.junit.platform.console.ConsoleLauncher",
          "execute",
          "--select-package=org.apache.commons.cli.bug",
          "--fail-if-no-tests",
          "--disable-ansi-colors");
    }

    @Override
    String normalise(String output) {
      return output.replaceAll("after \\d+ ms", "after N ms");
    }
  };

  final int lowestJdk;

  /** The exit status of a run that did its job. */
  final int status;

  /** Part of the standard output of a run that did its job. */
  final String evidence;

  RealProgram(int lowestJdk, int status, String evidence) {
    this.lowestJdk = lowestJdk;
    this.status = status;
    this.evidence = evidence;
  }

  /**
   * Writes the job's files and returns the arguments for {@code java}. A job may change its
   * directory, so each run needs a new one.
   */
  abstract List<String> prepare(Shell shell);

  /** Removes what differs between any two runs. */
  String normalise(String output) {
    return output;
  }

  /** Returns a result that is equal for equal runs, in whichever directory they were made. */
  final Shell.Result comparable(Shell.Result result, Shell shell) {
    String directory = shell.file("").toString();
    return new Shell.Result(
        result.status(),
        normalise(result.out().replace(directory, "DIR")),
        normalise(result.err().replace(directory, "DIR")));
  }

  private static List<String> command(List<?> classPath, String... mainAndArguments) {
    return Shell.words("-cp", Shell.path(classPath), List.of(mainAndArguments));
  }
}
