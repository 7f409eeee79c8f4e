package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The cache under JVM options, and in places with awkward names. */
class CachedOptionsIT {
  private static final List<String> APP = List.of("-cp", "app.jar", "p.Main");

  @TempDir Path directory;

  @BeforeEach
  void writeProgram() {
    Programs.main(
            """
            show(Runtime.getRuntime().maxMemory() >> 20);
            show(java.lang.management.ManagementFactory.getGarbageCollectorMXBeans().get(0).getName());
            show(attempt(() -> new FileInputStream("secret")).equals("SecurityException") ? "denied" : "");
            """)
        .writeTo(directory.resolve("app.jar"));
  }

  @Test
  void aHeapAndACollectorThatChangeTheLayoutOfObjectsGetAnArchiveThatFits() throws IOException {
    List<String> options = List.of("-J-Xmx40g", "-J-Xms16m", "-J-XX:+UseParallelGC");
    try (CacheRig rig = new CacheRig(Jdk.newest(), directory)) {
      Shell.Result expected = rig.run("--no-cache", options, APP);

      assertThat(expected.success()).contains("\nPS ", "denied");
      assertThat(rig.fill(options, APP)).isEqualTo(expected);
      assertThat(rig.watch(options, APP).warm("p.Main")).isEqualTo(expected);
    }
  }

  @Test
  void javaToolOptionsApplyAsWithoutTheCache() throws IOException {
    try (CacheRig rig = new CacheRig(Jdk.newest(), directory)) {
      rig.shell.env("JAVA_TOOL_OPTIONS", "-Xmx96m -XX:+UseSerialGC");
      Shell.Result expected = rig.run("--no-cache", APP);

      assertThat(expected.success()).contains("\nCopy\n", "denied");
      assertThat(rig.fill(APP)).isEqualTo(expected);
      assertThat(rig.watch(APP).warm("p.Main")).isEqualTo(expected);
    }
  }

  @Test
  void loggingThatAVariableAsksForStillAppears() throws IOException {
    try (CacheRig rig = new CacheRig(Jdk.newest(), directory)) {
      rig.shell.env("JAVA_TOOL_OPTIONS", "-Xlog:gc -XX:+UseSerialGC");

      assertThat(rig.run(APP).success()).contains("Using Serial");
    }
  }

  @Test
  void anAgentSeesTheClassesAsTheyAreInTheJar() throws IOException {
    Path agent =
        JarBuilder.of(
                """
                package agent;
                import java.lang.instrument.*;
                import java.security.ProtectionDomain;
                public class Agent implements ClassFileTransformer {
                  public static void premain(String options, Instrumentation jvm) {
                    jvm.addTransformer(new Agent());
                  }
                  public byte[] transform(
                      ClassLoader loader, String name, Class<?> old, ProtectionDomain from, byte[] bytes) {
                    if ("p/Main".equals(name)) System.out.println("size " + bytes.length);
                    return null;
                  }
                }
                """)
            .manifest("Premain-Class", "agent.Agent")
            .writeTo(directory.resolve("agent.jar"));
    String option = "-javaagent:" + agent;
    try (CacheRig rig = new CacheRig(Jdk.newest(), directory)) {
      String size = rig.shell.java(option, APP).lines().get(0);
      rig.shell.write("options", "");
      rig.fill("@options", APP).success();
      rig.shell.write("options", "-J" + option);

      assertThat(size).startsWith("size ");
      assertThat(rig.fill("@options", APP).lines()).containsOnlyOnce(size, "denied");
      assertThat(rig.fill("-J" + option, APP).lines()).containsOnlyOnce(size, "denied");
      rig.shell.env("JAVA_TOOL_OPTIONS", option);
      assertThat(rig.fill(APP).lines()).containsOnlyOnce(size, "denied");
      rig.onlyEntry();
    }
  }

  @Test
  void spacesAndAccentsInEveryPathStillGiveAWarmLaunch() throws IOException {
    Path place = directory.resolve("my d\u00e9j\u00e0 vu");
    try (CacheRig rig = new CacheRig(Jdk.newest(), place)) {
      rig.copyDistribution("the s\u00e4ndbox");
      rig.shell.run("cp", "../app.jar", "\u00fcber app.jar").success();
      List<String> command = List.of("-cp", "\u00fcber app.jar", "p.Main");
      Shell.Result cold = rig.fill(command);

      assertThat(cold.success()).contains("denied");
      assertThat(rig.watch(command).warm("p.Main")).isEqualTo(cold);
    }
  }

  @Test
  void aHomeWhoseNameTheJvmWouldMisreadOnlyCostsTime() throws IOException {
    for (String name : List.of("a:b", "100%p")) {
      try (CacheRig rig = new CacheRig(Jdk.newest(), directory, directory.resolve(name))) {
        Shell.Result expected = rig.run("--no-cache", APP);

        assertThat(expected.success()).contains("denied");
        assertThat(rig.fill(APP)).isEqualTo(expected);
        assertThat(rig.build(APP).err()).contains("cannot be cached", "no : or % in its path");
      }
    }
  }
}
