package dev.layersandbox.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the cases of {@code leaks/leftovers.txt}, in a fresh JVM for each kind of host. */
@EnabledOnOs(OS.LINUX)
class LeaksIT {
  private static final String HOST =
      """
      package host;
      IMPORTS
      import dev.layersandbox.layers.*;
      import dev.layersandbox.layers.Policy;
      public class Host {
        static Object probe(String name) throws Exception {
          switch (name) { PROBES default: return null; }
        }
        static boolean free(String name) {
          switch (name) { FREES default: return false; }
        }
        static boolean isBack(String name, Object before) throws Exception {
          for (int tries = 0; tries < 500 && !Objects.equals(before, probe(name)); tries++) {
            Thread.sleep(10);
          }
          return Objects.equals(before, probe(name));
        }
        static String outcome(LayerManager manager, Policy policy, String name) throws Throwable {
          Object before = probe(name);
          manager.deploy(LayerSpec.named(name).classpath("plugin.jar").policy(policy).build())
              .services(Plugin.class).get(0).run(name);
          boolean changed = before == null || !before.equals(probe(name));
          Retirement gone = manager.undeploy(name);
          if (!changed || !isBack(name, before)) {
            return changed ? "left " + probe(name) + " for " + before : "changed nothing";
          }
          String outcome = "";
          if (PINNED.contains(name)) {
            outcome = "pinned " + gone.pins().stream().filter(pin -> !pin.isSoft())
                .map(pin -> pin.holder()).reduce("", String::concat) + " then ";
            free(name);
          }
          return outcome + (gone.awaitUnloaded(Duration.ofSeconds(10)) ? "freed" : gone.pins());
        }
        public static void main(String[] args) throws Throwable {
          start();
          Policy policy = !args[0].equals("limited") ? Policy.all()
              : Policy.builder().jvm().exit().write("data").exec("true")
                  .listen("localhost").connect("localhost").build();
          try (LayerManager manager = LayerManager.builder().share(api.Shared.class).build()) {
            for (String name : Arrays.asList(args).subList(1, args.length)) {
              String outcome = outcome(manager, policy, name);
              System.out.println(name + " " + outcome.replace('\\n', ' '));
            }
          } catch (Throwable e) {
            e.printStackTrace();
          }
          System.exit(0);
        }
      }
      """;

  private static final List<Case> CASES = new ArrayList<>();

  @TempDir static Path built;
  @TempDir Path directory;

  private record Case(String name, Map<String, String> parts) {
    boolean has(String key) {
      return parts.containsKey(key);
    }

    boolean runsOn(Jdk jdk) {
      return jdk.release() >= Integer.parseInt(parts.getOrDefault("from", "9"));
    }
  }

  @BeforeAll
  static void build() throws IOException {
    try (InputStream in = LeaksIT.class.getResourceAsStream("/leaks/leftovers.txt")) {
      new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .forEach(LeaksIT::parse);
    }
    String source =
        HOST.replace("IMPORTS", LeakRig.IMPORTS)
            .replace("PROBES", each("probe", "case \"%s\": return %s;\n"))
            .replace("FREES", each("free", "case \"%s\": %s return true;\n"))
            .replace("PINNED", "List.of(" + each("pinned", "\"%s\", ") + "\"\")");
    Path host = LeakRig.host(source).writeTo(built.resolve("host.jar"));
    List<LeakRig.Act> acts =
        CASES.stream().map(each -> new LeakRig.Act(each.name, each.parts.get("guest"))).toList();
    LeakRig.plugin(host, acts).writeTo(built.resolve("plugin.jar"));
  }

  private static void parse(String line) {
    if (line.startsWith(" ")) {
      String[] part = line.trim().split(" +", 2);
      CASES.get(CASES.size() - 1).parts.put(part[0], part[1]);
      return;
    }
    List<String> words = List.of(line.split(" ", -1));
    Map<String, String> flags = new HashMap<>();
    for (String flag : words.subList(1, words.size())) {
      flags.put(flag.replaceFirst("=.*", ""), flag.replaceFirst(".*=", ""));
    }
    CASES.add(new Case(words.get(0), flags));
  }

  private static String each(String key, String format) {
    return CASES.stream()
        .filter(each -> each.has(key))
        .map(each -> format.formatted(each.name, each.parts.get(key)))
        .collect(joining());
  }

  @EachJdk
  void everyLeftoverIsUndoneOrReportedWithItsHolder(Jdk jdk) throws IOException {
    check(jdk, true, "all", each -> true);
  }

  @EachJdk(from = 17)
  void soAreThoseOfALayerWithLimits(Jdk jdk) throws IOException {
    check(jdk, true, "limited", each -> !each.has("all") && !each.has("pinned"));
  }

  @EachJdk
  void withoutTheAgentThePublicApiUndoesWhatItCan(Jdk jdk) throws IOException {
    check(jdk, false, "all", each -> each.has("public"));
  }

  private void check(Jdk jdk, boolean agent, String policy, Predicate<Case> chosen)
      throws IOException {
    List<Case> cases = CASES.stream().filter(chosen).filter(each -> each.runsOn(jdk)).toList();
    Files.copy(built.resolve("plugin.jar"), directory.resolve("plugin.jar"));
    Files.createDirectory(directory.resolve("data"));

    Shell.Result result =
        new Shell(jdk, directory)
            .host(
                agent,
                built.resolve("host.jar"),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Djava.awt.headless=true",
                "-Djava.util.prefs.userRoot=data",
                "-Djava.rmi.server.hostname=localhost",
                "host.Host",
                policy,
                cases.stream().map(Case::name).toList());

    assertThat(result.lines()).as(result.err()).hasSize(cases.size());
    List<String> wrong = new ArrayList<>();
    for (int i = 0; i < cases.size(); i++) {
      Case each = cases.get(i);
      String held = each.has("pinned") ? " pinned .*" + each.parts.get("pinned") + ".* then" : "";
      if (!result.lines().get(i).matches(each.name + held + " freed")) {
        wrong.add(result.lines().get(i));
      }
    }
    assertThat(wrong).as(result.err()).isEmpty();
    assertThat(result.err().lines().filter(line -> line.contains("retiring layer")))
        .allMatch(line -> line.endsWith("did not end when interrupted: stubborn"));
  }
}
