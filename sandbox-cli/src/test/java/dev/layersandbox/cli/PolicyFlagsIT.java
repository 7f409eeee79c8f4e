package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The policy flags of {@code run}, and what it says about denials. */
class PolicyFlagsIT {
  private static final String EVERY_KEY =
      """
      InetAddress loopback = InetAddress.getByName("127.0.0.1");
      Map<String, Callable<?>> uses = new LinkedHashMap<>();
      uses.put("read", () -> Files.readAllBytes(Paths.get("it's a $file")));
      uses.put("write", () -> Files.write(Paths.get("out put"), new byte[0]));
      uses.put("connect", () -> new Socket(loopback, Integer.parseInt(args[0])));
      uses.put("listen", () -> new ServerSocket(0, 1, loopback));
      uses.put("exec", () -> new ProcessBuilder("true").start().waitFor());
      uses.put("env", () -> System.getenv("OF_TEST"));
      uses.put("property", () -> System.getProperty("of.host"));
      uses.put("jvm", () -> { Locale.setDefault(Locale.ROOT); return 0; });
      uses.put("native", () -> {
        try { System.loadLibrary("absent"); } catch (UnsatisfiedLinkError tried) {}
        return 0;
      });
      uses.put("unsafe", () -> {
        Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe").setAccessible(true);
        return 0;
      });
      uses.forEach((key, use) -> {
        Object result = attempt(use);
        if (result != null && !result.equals("SecurityException")) show(key);
      });
      if (attempt(() -> { System.exit(3); return 0; }) != null) throw new Error("no exit");
      """;
  private static final List<String> KEYS =
      List.of("read write connect listen exec env property jvm native unsafe".split(" ", -1));
  private static final String TWO_LAYERS =
      """
      { "layers": { "lib": { "classpath": ["lib.jar"], "policy": {} },
        "app": { "parents": ["lib"], "classpath": ["app.jar"], "main": "p.Main" } } }
      """;

  @TempDir Path directory;

  private Shell shell(Jdk jdk, String statements) {
    Shell shell = new Shell(jdk, directory).env("OF_TEST", "set");
    Path lib =
        JarBuilder.of(
                "package q; public class Lib { public static int exit() { System.exit(9); return 0; } }")
            .writeTo(shell.file("lib.jar"));
    Programs.main(statements).against(lib).writeTo(shell.file("app.jar"));
    shell.write("two.json", TWO_LAYERS);
    shell.write("it's a $file", "");
    return shell;
  }

  private static ServerSocket server() throws IOException {
    return new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  }

  private static Shell.Result run(Shell shell, ServerSocket server, Object... flags) {
    return shell.sandbox(
        "run",
        "--config",
        "two.json",
        List.of(flags),
        "-J-Dof.host=x",
        "--",
        server.getLocalPort());
  }

  private static List<String> flags(String prefix, boolean oneWord, ServerSocket server) {
    List<String> flags = new ArrayList<>();
    Map.of(
            "read", "it's a $file",
            "write", "out put",
            "connect", "127.0.0.1:" + server.getLocalPort(),
            "listen", "127.0.0.1:0",
            "exec", "true",
            "env", "OF_*",
            "property", "of.*")
        .forEach(
            (key, value) ->
                flags.addAll(
                    oneWord ? List.of(prefix + key + "=" + value) : List.of(prefix + key, value)));
    List.of("exit", "jvm", "native", "unsafe").forEach(key -> flags.add(prefix + key));
    return flags;
  }

  @EachJdk
  void theAllowFlagsGrantEveryKeyWithoutAWarningOfTheJvm(Jdk jdk) throws IOException {
    try (ServerSocket server = server()) {
      Shell.Result result = run(shell(jdk, EVERY_KEY), server, flags("--allow-", true, server));

      assertThat(result).isEqualTo(new Shell.Result(3, String.join("\n", KEYS) + "\n", ""));
    }
  }

  @EachJdk(from = 22)
  void aModuleThatIsGrantedNativeCodeGetsNoWarningOfTheJvm(Jdk jdk) {
    Programs.main(
            "show(attempt(() -> { System.loadLibrary(\"absent\"); return 0; }));", "module m {}")
        .writeTo(directory.resolve("m.jar"));

    assertThat(
            new Shell(jdk, directory)
                .sandbox("run", "--allow-native", "-p", "m.jar", "-m", "m/p.Main"))
        .isEqualTo(new Shell.Result(0, "UnsatisfiedLinkError\n", ""));
  }

  @Test
  void aValueMayBeAWordOfItsOwnAndEachDenyFlagWins() throws IOException {
    Shell shell = shell(Jdk.current(), EVERY_KEY);
    try (ServerSocket server = server()) {
      List<String> allow = flags("--allow-", false, server);
      assertThat(run(shell, server, allow).lines()).isEqualTo(KEYS);

      for (Shell.Result denied :
          List.of(
              run(shell, server, flags("--deny-", true, server), allow),
              run(shell, server, allow, flags("--deny-", false, server)),
              run(shell, server, "--allow-all", flags("--deny-", true, server)))) {
        assertThat(denied.out()).isEmpty();
        assertThat(denied.err())
            .contains("no exit", "because   \"deny\" in the layer's policy, or a --deny flag")
            .doesNotContain("grant with");
      }
    }
  }

  @Test
  void everySuggestedFlagWorksWhenPastedIntoAShell() throws IOException {
    Shell shell = shell(Jdk.current(), EVERY_KEY);
    try (ServerSocket server = server()) {
      Shell.Result denied = run(shell, server);
      assertThat(denied.out()).isEmpty();
      StringBuilder pasted = new StringBuilder();
      denied
          .err()
          .lines()
          .filter(line -> line.startsWith("  grant with"))
          .forEach(line -> pasted.append(line.replaceAll("^  grant with |, or \".*", "")));

      Shell.Result granted =
          shell.run(
              "sh",
              "-c",
              "\"$0\" run --config two.json" + pasted + " -- " + server.getLocalPort(),
              Shell.DISTRIBUTION.resolve("bin/sandbox"));

      assertThat(granted.err()).isEmpty();
      assertThat(granted.lines())
          .isEqualTo(KEYS.stream().filter(k -> !k.equals("property")).toList());
    }
  }

  @EachJdk
  void anUncaughtDenialIsShownOnceWithTheFrameAndTheGrant(Jdk jdk) {
    Shell shell = shell(jdk, "new FileReader(\"report.csv\");");

    Shell.Result result = shell.sandbox("run", "-cp", "app.jar", "p.Main");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err().replace(directory.toString(), "DIR").replaceAll("\tat .*\n", ""))
        .isEqualTo(
            """
            Exception in thread "main" java.lang.SecurityException: \
            layer "app" may not read DIR/report.csv
              asked by    p.Main.main(Main.java:9)
              grant with  --allow-read=DIR/report.csv, or "read" in the layer's policy
            """);
  }

  @Test
  void swallowedDenialsAreListedOnceAndOnlyIfTheRunFails() {
    Shell shell =
        shell(
            Jdk.current(),
            """
            for (int i = 0; i < 3; i++) attempt(() -> new FileReader("report.csv"));
            if (args[0].equals("throw")) throw new Error();
            if (args[0].equals("halt")) Runtime.getRuntime().halt(2);
            if (!args[0].equals("return")) System.exit(Integer.parseInt(args[0]));
            """);

    for (String end : List.of("return", "0")) {
      assertThat(shell.sandbox("run", "-cp", "app.jar", "p.Main", end))
          .isEqualTo(new Shell.Result(0, "", ""));
    }
    for (String end : List.of("2", "throw", "halt")) {
      assertThat(shell.sandbox("run", "-cp", "app.jar", "p.Main", end).err())
          .as(end)
          .contains("The application failed after these denials:\nlayer \"app\" may not read")
          .containsOnlyOnce("may not read " + shell.file("report.csv"));
    }
  }

  @Test
  void aHiddenVariableIsNotedOnceAndOnlyIfItIsSetAndAskedForByName() {
    Shell shell =
        shell(
            Jdk.current(),
            """
            show(System.getenv("OF_TEST") + " " + System.getenv().get("OF_TEST"));
            show(System.getenv("NOT_SET_AT_ALL") + " " + System.getenv().keySet());
            """);

    assertThat(shell.sandbox("run", "-cp", "app.jar", "p.Main"))
        .isEqualTo(
            new Shell.Result(
                0,
                "null null\nnull []\n",
                """
                note: layer "app" asked for the variable OF_TEST, which is hidden from it
                  grant with  --allow-env=OF_TEST, or "env" in the layer's policy
                """));
  }

  @Test
  void onlyTheMainLayerMayExitAndOnlyASoleLayerMayChangeTheJvm() {
    Shell shell =
        shell(
            Jdk.current(),
            """
            show(attempt(() -> { Locale.setDefault(Locale.ROOT); return "changed"; }));
            show(attempt(q.Lib::exit));
            System.exit(3);
            """);

    Shell.Result two = shell.sandbox("run", "--config", "two.json");

    assertThat(two.lines()).containsExactly("SecurityException", "SecurityException");
    assertThat(two.status()).isEqualTo(3);
    assertThat(two.err()).contains("layer \"lib\" may not end the JVM", "--allow-jvm");
    assertThat(shell.sandbox("run", "-cp", Shell.path("app.jar", "lib.jar"), "p.Main"))
        .isEqualTo(new Shell.Result(9, "changed\n", ""));
  }

  @Test
  void aMalformedValueStopsTheRunAndIsNamedWithItsPosition() {
    Shell shell = shell(Jdk.current(), "show(1);");
    shell.write(
        "bad.json",
        """
        { "layers": { "app": { "classpath": ["app.jar"], "main": "p.Main", "policy": {
          "connect": ["a b"],
          "listen": ["localhost:70000"],
          "deny": { "read": ["data/*"] },
          "raed": [] } } } }
        """);

    Shell.Result json = shell.sandbox("run", "--config", "bad.json");
    Shell.Result flags =
        shell.sandbox(
            "run",
            List.of("--allow-connect=a b", "--allow-listen", "localhost:70000"),
            List.of("--deny-read=data/*", "--allow-write="),
            List.of("-cp", "app.jar", "p.Main"));

    assertThat(List.of(json, flags)).allMatch(run -> run.status() == 125 && run.out().isEmpty());
    assertThat(json.err())
        .containsPattern("bad.json:2:15: .*a b")
        .containsPattern("bad.json:3:14: .*70000")
        .containsPattern("bad.json:4:22: .*data/\\*")
        .containsPattern("bad.json:5:3: .*raed");
    assertThat(flags.err())
        .containsPattern("--allow-connect: .*a b")
        .containsPattern("--allow-listen: .*70000")
        .containsPattern("--deny-read: .*data/\\*")
        .containsPattern("--allow-write: .*empty");
  }
}
