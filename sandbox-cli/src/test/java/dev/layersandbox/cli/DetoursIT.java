package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/**
 * Ways to have the JDK do something for a guest, later or elsewhere, with no guest frame in sight.
 */
class DetoursIT {
  private static final String HOST =
      """
      import dev.layersandbox.layers.*;
      import java.nio.file.*;
      import java.util.logging.*;
      public class Host {
        public static void main(String[] args) throws Exception {
          Logger log = Logger.getLogger("host");
          log.setUseParentHandlers(false);
          log.addHandler(new FileHandler("logs/host%g.log", 1, 2));
          try (LayerManager manager = LayerManager.builder()
              .onDenial(denial -> System.out.println("refused " + Paths.get(denial.resource()).getFileName()))
              .build()) {
            Layer layer = manager.deploy(Paths.get("work/layers.json")).get(0);
            ((Runnable) layer.classLoader().loadClass("Guest").getConstructor().newInstance()).run();
          }
          log.getHandlers()[0].close();
        }
      }
      """;

  private static final String GUEST =
      """
      import java.util.*;
      import java.util.concurrent.*;
      import java.util.logging.*;
      import javax.tools.*;
      public class Guest implements Runnable {
        public void run() {
          attempt("own log", () -> new FileHandler("work/guest.log"));
          attempt("log over the configuration", () -> new FileHandler("work/layers.json"));
          attempt("host's log", () -> { Logger.getLogger("host").info("rotate"); return ""; });
          attempt("host's resource", () ->
              ClassLoader.getSystemClassLoader().getUnnamedModule().getResourceAsStream("secret.txt").read());
          attempt("pool's thread", () -> {
            FutureTask<String> task = compileIntoReadable();
            Executors.newSingleThreadExecutor(worker -> new Thread(task)).execute(() -> {});
            return task.get();
          });
          attempt("cleaner's thread", () -> {
            FutureTask<String> task = compileIntoReadable();
            java.lang.ref.Cleaner cleaner = java.lang.ref.Cleaner.create();
            cleaner.register(new Object(), task);
            while (!task.isDone()) System.gc();
            return task.get();
          });
        }

        /** A task of the JDK's classes alone: the compiler writes only when it is called. */
        @SuppressWarnings("unchecked")
        static FutureTask<String> compileIntoReadable() throws Exception {
          JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
          StandardJavaFileManager files = javac.getStandardFileManager(null, null, null);
          java.nio.file.Path source = java.nio.file.Paths.get("work/Planted.java");
          java.nio.file.Files.write(source, "class Planted {}".getBytes());
          Callable<?> task = javac.getTask(new java.io.StringWriter(), files, null,
              List.of("-proc:none", "-cp", "work", "-d", "readable"), null, files.getJavaFileObjects(source));
          return new FutureTask<>((Callable<String>) task);
        }

        static void attempt(String what, Callable<Object> action) {
          String outcome = "allowed";
          try {
            if (Boolean.FALSE.equals(action.call())) outcome = "failed";
          } catch (Exception e) {
            Throwable cause = e;
            while (cause.getCause() != null) cause = cause.getCause();
            outcome = cause instanceof SecurityException ? "denied" : cause.toString();
          }
          System.out.println(what + ": " + outcome);
        }
      }
      """;

  private static final String CONFIGURATION =
      """
      {"layers": {"guest": {"classpath": ["../guest.jar"], "policy": {"write": ["."], "read": ["../readable"]}}}}
      """;

  @TempDir Path directory;

  @EachJdk(from = 17, to = 17)
  void theIncubatingForeignApiTakesNative(Jdk jdk) {
    Path app =
        Programs.main(
                "System.out.println(Class.forName(\"jdk.incubator.foreign.CLinker\").getMethod(\"getInstance\").invoke(null) != null);")
            .writeTo(directory.resolve("app.jar"));
    List<Object> run =
        List.of(
            "-J--enable-native-access=ALL-UNNAMED",
            "--add-modules",
            "jdk.incubator.foreign",
            "-cp",
            app,
            "p.Main");
    Shell shell = new Shell(jdk, directory);

    assertThat(shell.sandbox("run", run).err())
        .contains("may not call native code", "--allow-native");
    assertThat(shell.sandbox("run", "--allow-native", run).success().lines())
        .containsExactly("true");
  }

  @EachJdk
  void aGrantForLoopbackDoesNotCoverEveryInterface(Jdk jdk) {
    Path app =
        Programs.main("new java.net.ServerSocket(0).close();")
            .writeTo(directory.resolve("app.jar"));

    assertThat(
            new Shell(jdk, directory)
                .sandbox("run", "--allow-listen=localhost", "-cp", app, "p.Main")
                .err())
        .contains("may not listen on *:0", "--allow-listen='*:0'");
  }

  /** The library is in class directories here, so each of its classes takes a file to load. */
  @EachJdk
  void theJdksOwnThreadsAndHandlersLendNoRights(Jdk jdk) {
    Shell shell = new Shell(jdk, directory);
    shell.write("work/layers.json", CONFIGURATION);
    shell.write("logs/keep", "");
    shell.write("readable/keep", "");
    JarBuilder.of(GUEST).writeTo(directory.resolve("guest.jar"));
    Path host =
        JarBuilder.of(HOST)
            .against(Shell.libraries())
            .file("secret.txt", "s")
            .explodeTo(directory.resolve("host"));

    Shell.Result result =
        shell.host(
            true, List.of(host, Shell.CHECKOUT.resolve("layer-manager/target/classes")), "Host");

    assertThat(result.success().lines())
        .containsExactly(
            "own log: allowed",
            "refused layers.json",
            "log over the configuration: denied",
            "host's log: allowed",
            "refused secret.txt",
            "host's resource: denied",
            "refused Planted.class",
            "pool's thread: failed",
            "refused Planted.class",
            "cleaner's thread: failed");
    assertThat(directory.resolve("work/layers.json")).hasContent(CONFIGURATION);
    assertThat(directory.resolve("logs/host1.log")).content().contains("rotate");
    assertThat(directory.resolve("readable/Planted.class")).doesNotExist();
  }
}
