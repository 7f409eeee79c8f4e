package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What makes a start quick leaves libraries, agents and the environment undisturbed. */
class StartUpIT {
  @TempDir Path directory;

  @EachJdk
  void aValidRunLoadsNoPicocli(Jdk jdk) throws IOException {
    Shell shell = new Shell(jdk, directory);
    Programs.main("show(System.getProperty(\"a\") + List.of(args));", "module app {}")
        .writeTo(directory.resolve("app.jar"));
    shell.write("layers.json", "{\"layers\": {\"app\": {\"main\": \"app/p.Main\"}}}");
    shell.write("options", "--allow-env=HOME --allow-env PATH -Da=b");

    String out =
        shell
            .sandbox(
                List.of("run", "-J-Xlog:class+load:file=classes.log", "-ea", "--no-cache"),
                List.of("--config", "layers.json", "--layer=app", "-p", "app.jar", "@options"),
                List.of("--add-modules", "app", "--add-opens", "app/p=ALL-UNNAMED"),
                List.of("--delegation=layer", "--allow-read", ".", "--deny-read=options"),
                List.of("--allow-exit", "--allow-exit", "--deny-native", "first", "--help"))
            .success();

    assertThat(out).isEqualTo("b[first, --help]\n");
    assertThat(Files.readAllLines(directory.resolve("classes.log")))
        .anyMatch(line -> line.contains(" dev.layersandbox.cli.RunOptions "))
        .anyMatch(line -> line.contains(" p.Main "))
        .noneMatch(line -> line.contains(" picocli."));
  }

  @EachJdk
  void readingAConfigurationLeavesTheLogManagerToTheProgram(Jdk jdk) {
    Shell shell = new Shell(jdk, directory);
    Programs.main(
            """
            System.setProperty("java.util.logging.manager", "p.Manager");
            show(java.util.logging.LogManager.getLogManager().getClass().getName());
            """,
            "package p; public class Manager extends java.util.logging.LogManager {}")
        .writeTo(directory.resolve("app.jar"));
    shell.write(
        "layers.json",
        "{\"layers\": {\"app\": {\"classpath\": [\"app.jar\"], \"main\": \"p.Main\"}}}");

    assertThat(shell.sandbox("run", "--config", "layers.json").success()).isEqualTo("p.Manager\n");
  }

  @EachJdk
  void anotherAgentsTransformationsKeepTheHooks(Jdk jdk) {
    Shell shell = new Shell(jdk, directory);
    JarBuilder.of(
            """
            package monitor;
            import java.io.FileInputStream;
            import java.lang.instrument.*;
            import java.security.ProtectionDomain;
            public class Agent implements ClassFileTransformer {
              static Instrumentation jvm;
              public static void premain(String options, Instrumentation given) throws Exception {
                jvm = given;
                jvm.addTransformer(new Agent(), true);
                refresh();
              }
              public static void refresh() throws Exception { jvm.retransformClasses(FileInputStream.class); }
              public byte[] transform(ClassLoader l, String name, Class<?> type, ProtectionDomain d, byte[] bytes) {
                return type == FileInputStream.class ? bytes.clone() : null;
              }
            }
            """)
        .manifest("Premain-Class", "monitor.Agent")
        .manifest("Can-Retransform-Classes", "true")
        .manifest("Boot-Class-Path", "monitor.jar")
        .writeTo(directory.resolve("monitor.jar"));
    Programs.main(
            """
            Class.forName("monitor.Agent", true, null).getMethod("refresh").invoke(null);
            show(attempt(() -> text(new FileInputStream("secret"))));
            """)
        .writeTo(directory.resolve("app.jar"));
    shell.write("secret", "revealed");

    assertThat(
            shell.sandbox("run", "-J-javaagent:monitor.jar", "-cp", "app.jar", "p.Main").success())
        .isEqualTo("SecurityException\n");
  }

  @Test
  void aQuotedAgentOptionRulesOutTheCache() {
    Shell shell = new Shell(Jdk.current(), directory).env("SANDBOX_CACHE_MB", "100");
    Programs.main("").writeTo(directory.resolve("app.jar"));
    JarBuilder.of("package a; public class Agent { public static void premain(String s) {} }")
        .manifest("Premain-Class", "a.Agent")
        .writeTo(directory.resolve("my agent.jar"));

    shell.env("JAVA_TOOL_OPTIONS", "'-javaagent:my agent.jar'");
    shell.sandbox("run", "-cp", "app.jar", "p.Main").success();

    assertThat(shell.file(".sandbox/cache/launch")).doesNotExist();
  }

  @EachJdk
  void aHostsLoggingMayUseJmxAsItStarts(Jdk jdk) {
    Programs.main(
            """
            try (dev.layersandbox.layers.LayerManager manager = dev.layersandbox.layers.LayerManager.builder().build()) {
              java.util.logging.LogManager.getLogManager();
              show(Setup.server != null);
            }
            """,
            """
            package p;
            public class Setup {
              static Object server;
              public Setup() { server = java.lang.management.ManagementFactory.getPlatformMBeanServer(); }
            }
            """)
        .against(Shell.libraries())
        .writeTo(directory.resolve("host.jar"));

    assertThat(
            new Shell(jdk, directory)
                .host(false, "host.jar", "-Djava.util.logging.config.class=p.Setup", "p.Main")
                .success())
        .isEqualTo("true\n");
  }

  @EachJdk
  void theMainThreadsStackCanBeWalkedToItsEndFromAnyDepth(Jdk jdk) {
    Shell shell = new Shell(jdk, directory);
    Programs.main(
            "for (int depth = 0; depth < 130; depth++) show(Deep.count(depth));",
            """
            package p;
            class Deep {
              static long count(int depth) {
                return depth > 0 ? count(depth - 1) : StackWalker.getInstance().walk(s -> s.count());
              }
            }
            """)
        .writeTo(directory.resolve("app.jar"));

    Shell.Result expected = shell.sameAsJava("-cp", "app.jar", "p.Main");

    assertThat(expected.success()).startsWith("2\n3\n").endsWith("131\n");
    assertThat(shell.sandbox("run", "-cp", "app.jar", "p.Main")).isEqualTo(expected);
  }

  @Test
  void theScriptOverwritesNoVariableOfTheApplication() {
    Shell shell = new Shell(Jdk.current(), directory);
    Programs.main("show(new TreeMap<>(System.getenv()).subMap(\"a\", \"{\"));")
        .writeTo(directory.resolve("app.jar"));
    List.of("key", "cache", "entry", "options", "java", "jar", "self", "state")
        .forEach(name -> shell.env(name, "mine"));

    assertThat(shell.sameAsJava("-cp", "app.jar", "p.Main").out()).contains("key=mine");
  }
}
