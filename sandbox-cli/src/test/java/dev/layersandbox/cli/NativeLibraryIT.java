package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.RealJars;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Native code in several layers at once, which the JVM allows only from different files. */
@EnabledOnOs(OS.LINUX)
class NativeLibraryIT {
  private static final String PLUGIN =
      """
      switch ((String) given) {
        case "sqlite":
          try (Connection db = DriverManager.getConnection("jdbc:sqlite::memory:")) {
            return db.createStatement().executeQuery("select 6 * 7").getInt(1);
          }
        case "jna":
          return com.sun.jna.NativeLibrary.getInstance("c").getFunction("abs")
              .invokeInt(new Object[] {-42});
        case "zip":
          new java.util.zip.Deflater().end();
          System.loadLibrary("zip");
          return "loaded";
        case "missing":
          System.loadLibrary("missing");
          return "loaded";
        case "overwrite":
          // The library's JNI_OnLoad asks this loader for classes, while the copy is there.
          Set<String> outcomes = new TreeSet<>();
          ClassLoader watcher = new java.net.URLClassLoader(
              new java.net.URL[] {Paths.get("plugin.jar").toUri().toURL()}, null) {
            public Class<?> loadClass(String name) throws ClassNotFoundException {
              for (java.io.File file : new java.io.File(System.getProperty("user.home")).listFiles()) {
                if (file.getName().startsWith("sandbox-private") && file.isDirectory()) {
                  outcomes.add(outcome(() -> new java.io.File(file, "libjnidispatch.so").delete()));
                  outcomes.add(outcome(() -> file.renameTo(new java.io.File(file + "-moved"))));
                  outcomes.add(outcome(() -> Files.write(
                      file.toPath().resolve("libjnidispatch.so"), new byte[0], StandardOpenOption.APPEND)));
                }
              }
              return super.loadClass(name);
            }
          };
          ((Function) watcher.loadClass("plugin.Plugin").newInstance()).apply("by name");
          return outcomes;
        case "by path":
          System.load(Paths.get("lib/libjnidispatch.so").toAbsolutePath().toString());
          return run("jna");
        default:
          System.loadLibrary("jnidispatch");
          return run("jna");
      }
      """;
  private static final String OUTCOME =
      """
      static String outcome(Callable<?> change) {
        try {
          return "done: " + change.call();
        } catch (Exception e) {
          return e.getClass().getSimpleName();
        }
      }
      """;
  private static final String HOST =
      """
      Policy allowed = Policy.builder().nativeCode().read("/").exec("uname", "/sbin/ldconfig")
          .write(System.getProperty("java.io.tmpdir")).property("*").build();
      Function<String, LayerSpec> spec = name -> layer(name, "plugin.jar", "jars/*")
          .policy(name.equals("a") ? Policy.all() : allowed).build();
      List<String> names = List.of("a", "b", "c", "d");
      names.forEach(name -> manager.deploy(spec.apply(name)));
      ExecutorService threads = Executors.newCachedThreadPool();
      for (String how : args) {
        List<Future<Object>> calls = new ArrayList<>();
        for (String name : names) {
          calls.add(threads.submit(() -> call(name, how)));
        }
        List<Object> results = new ArrayList<>();
        for (Future<Object> call : calls) {
          results.add(call.get());
        }
        show(how, results + ", " + mapped() + " copies");
      }
      if (args[0].equals("by name")) show("changing the copy", call("c", "overwrite"));
      for (String name : List.of("a", "b")) {
        manager.replace(spec.apply(name));
        show("replaced", call(name, args[0]));
      }
      deploy(layer("denied", "plugin.jar").policy(Policy.none()));
      show("denied", ("" + call("denied", "by name")).replace("java.lang.", ""));
      show("the JDK's", ("" + call("a", "zip")).endsWith("already loaded in another classloader"));
      show("missing", ("" + call("a", "missing")).contains("no missing in java.library.path"));
      show("left", Files.list(Paths.get(System.getProperty("java.io.tmpdir")))
          .filter(file -> file.toString().contains("sandbox-private") && Files.isDirectory(file)).count());
      """;
  private static final String MAPPED =
      """
      static long mapped() throws Exception {
        return Files.readAllLines(Paths.get("/proc/self/maps")).stream()
            .filter(line -> line.contains("sandbox-private") && line.contains("jnidispatch"))
            .map(line -> line.substring(line.indexOf('/'))).distinct().count();
      }
      """;
  private static final String END =
      """
      replaced: 42
      replaced: 42
      denied: SecurityException: layer "denied" may not load the native library jnidispatch
      the JDK's: true
      missing: true
      left: 0
      """;

  @TempDir static Path directory;

  @BeforeAll
  static void build() throws IOException {
    Path jna = RealJars.only("net.java.dev.jna:jna:5.17.0");
    Files.createDirectory(directory.resolve("jars"));
    for (Path jar : List.of(jna, RealJars.only("org.xerial:sqlite-jdbc:3.50.3.0"))) {
      Files.copy(jar, directory.resolve("jars").resolve(jar.getFileName()));
    }
    String machine = System.getProperty("os.arch").replace("amd64", "x86-64");
    try (ZipFile zip = new ZipFile(jna.toFile());
        InputStream in =
            zip.getInputStream(
                zip.getEntry("com/sun/jna/linux-" + machine + "/libjnidispatch.so"))) {
      Files.copy(in, Files.createDirectory(directory.resolve("lib")).resolve("libjnidispatch.so"));
    }
    PluginHost.plugin("plugin", PLUGIN, OUTCOME)
        .against(jna)
        .writeTo(directory.resolve("plugin.jar"));
    PluginHost.host(HOST, MAPPED).writeTo(directory.resolve("host.jar"));
  }

  @EachJdk
  void oneFileServesFourLayersByNameAndByPathAndEachGetsItOnce(Jdk jdk, @TempDir Path temp) {
    List<String> onlyTheFile =
        List.of("-Djava.library.path=lib", "-Djna.nosys=false", "-Djna.noclasspath=true");

    assertThat(run(jdk, temp, onlyTheFile, "by name", "by path", "by name"))
        .isEqualTo(
            """
            by name: [42, 42, 42, 42], 3 copies
            by path: [42, 42, 42, 42], 3 copies
            by name: [42, 42, 42, 42], 3 copies
            changing the copy: [SecurityException]
            """
                + END);
  }

  @Test
  void aFileThatALibraryIsToldOfByPathServesFourLayers(@TempDir Path temp) {
    List<String> onlyTheFile =
        List.of("-Djna.boot.library.path=" + directory.resolve("lib"), "-Djna.noclasspath=true");

    assertThat(run(Jdk.current(), temp, onlyTheFile, "jna"))
        .isEqualTo("jna: [42, 42, 42, 42], 3 copies\n" + END);
  }

  @EachJdk(from = 17)
  void sqliteAndJnaUnpackTheirOwnLibrariesInFourLayers(Jdk jdk, @TempDir Path temp) {
    assertThat(run(jdk, temp, List.of(), "sqlite", "jna"))
        .isEqualTo("sqlite: [42, 42, 42, 42], 0 copies\njna: [42, 42, 42, 42], 0 copies\n" + END);
  }

  private static String run(Jdk jdk, Path temp, List<String> options, Object... calls) {
    List<Object> all =
        List.of(
            PluginHost.agent(jdk),
            options,
            "-Djava.io.tmpdir=" + temp,
            "-Duser.home=" + temp,
            jdk.release() >= 22 ? "--enable-native-access=ALL-UNNAMED" : List.of());
    return PluginHost.run(jdk, directory, all, "host.jar", calls);
  }
}
