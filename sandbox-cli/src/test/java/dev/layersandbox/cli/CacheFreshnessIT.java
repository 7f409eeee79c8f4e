package dev.layersandbox.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nothing that changes after the cache was filled gives a stale result or stale rights. */
class CacheFreshnessIT {
  private static final String PLAIN = "b".repeat(33);
  private static final String CLASS_PATH = "\"./classes\", \"app.jar\", \"forged.jar\", \"lib/*\"";

  @TempDir static Path shared;

  /** Has one warm entry. Each test changes files that no other asks about. */
  private static CacheRig rig;

  private static List<String> configured;

  @BeforeAll
  static void fill() throws IOException {
    rig = new CacheRig(Jdk.newest(), shared);
    probe().writeTo(shared.resolve("app.jar"));
    store(shared.resolve("forged.jar"), saying("Forged", PLAIN).entries());
    for (String name : List.of("Removed", "Shadowed", "Hidden", "Rebuilt")) {
      saying(name, "old").writeTo(shared.resolve("lib/" + name + ".jar"));
    }
    saying("Loose", "old").explodeTo(shared.resolve("classes"));
    for (String folder : List.of("one", "two")) {
      rig.shell.write(folder + "/data", folder);
    }
    Files.createSymbolicLink(shared.resolve("link"), Path.of("one"));
    configured = List.of("--config", configure(CLASS_PATH, "\"one\"").toString(), "--");
    List<String> all = List.of("Forged", "Removed", "Shadowed", "Hidden", "Rebuilt", "Loose");

    assertThat(rig.fill(configured, all, "./one/data").success())
        .isEqualTo(PLAIN + "\n" + "old\n".repeat(5) + "one\n");
    rig.watch(configured, all).warm("q.Forged", "q.Removed", "q.Shadowed", "q.Hidden", "q.Rebuilt");
    rig.save();
  }

  @BeforeEach
  void restore() {
    rig.restore();
    configure(CLASS_PATH, "\"one\"");
  }

  @AfterAll
  static void close() {
    rig.close();
  }

  /** Shows, for each argument, a file's text, a variable, or what a class says. */
  private static JarBuilder probe() {
    return Programs.main(
        """
        for (String name : args) {
          show(attempt(() ->
              name.contains("/") ? text(new FileInputStream(name))
              : name.startsWith("$") ? System.getenv(name.substring(1))
              : Class.forName("q." + name).getConstructor().newInstance()));
        }
        """);
  }

  private static JarBuilder saying(String name, String text) {
    return JarBuilder.of(
        "package q; public class %s { public String toString() { return \"%s\"; } }"
            .formatted(name, text));
  }

  private static Path configure(String classPath, String readable) {
    return rig.shell.write(
        "layers.json",
        """
        {"layers": {"app": {"classpath": [%s], "main": "p.Main", "policy": {"read": [%s]}}}}"""
            .formatted(classPath, readable));
  }

  private static List<String> warmLines(Object... arguments) throws IOException {
    return rig.watch(arguments).warm("p.Main").success().lines().toList();
  }

  /** Writes in place and without compression, and always with the same times. */
  private static void store(Path jar, Map<String, byte[]> entries) throws IOException {
    FileTime fixed = FileTime.fromMillis(1_600_000_000_000L);
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (Map.Entry<String, byte[]> file : entries.entrySet()) {
        ZipEntry entry = new ZipEntry(file.getKey());
        entry.setMethod(ZipEntry.STORED);
        entry.setTime(fixed.toMillis());
        entry.setSize(file.getValue().length);
        entry.setCrc(crc(file.getValue()));
        out.putNextEntry(entry);
        out.write(file.getValue());
      }
    }
    Files.setLastModifiedTime(jar, fixed);
  }

  private static long crc(byte[] bytes) {
    CRC32 sum = new CRC32();
    sum.update(bytes);
    return sum.getValue();
  }

  @Test
  void aJarOfTheSameSizeAndTimeWhoseClassHasTheSameLengthAndCrcIsReadAgain() throws IOException {
    // Changing one bit of each byte in the pattern of the CRC's polynomial leaves the CRC as it is.
    String twin = Long.toBinaryString(0x104C11DB7L).replace('0', 'b').replace('1', 'c');
    Map<String, byte[]> changed = saying("Forged", twin).entries();
    assertThat(crc(changed.get("q/Forged.class")))
        .isEqualTo(crc(saying("Forged", PLAIN).entries().get("q/Forged.class")));
    long size = Files.size(shared.resolve("forged.jar"));

    store(shared.resolve("forged.jar"), changed);

    assertThat(shared.resolve("forged.jar")).hasSize(size);
    assertThat(warmLines(configured, "Forged")).containsExactly(twin);
  }

  @Test
  void buildTakesInAChangedJar() throws IOException {
    saying("Rebuilt", "new").writeTo(shared.resolve("lib/Rebuilt.jar"));

    rig.build(configured).success();

    assertThat(rig.watch(configured, "Rebuilt").warm("q.Rebuilt").success()).isEqualTo("new\n");
  }

  @Test
  void jarsThatAreAddedToADirectoryOrRemovedFromItCount() throws IOException {
    Files.delete(shared.resolve("lib/Removed.jar"));
    saying("Added", "new").writeTo(shared.resolve("lib/Added.jar"));
    saying("Shadowed", "new").writeTo(shared.resolve("lib/Earlier.jar"));

    assertThat(warmLines(configured, "Removed", "Added", "Shadowed"))
        .containsExactly("ClassNotFoundException", "new", "new");
  }

  @Test
  void aClassDirectoryIsReadAfreshAndCanHideAReadyClass() throws IOException {
    saying("Loose", "new").explodeTo(shared.resolve("classes"));
    saying("Hidden", "new").explodeTo(shared.resolve("classes"));

    assertThat(warmLines(configured, "Loose", "Hidden")).containsExactly("new", "new");
  }

  @Test
  void aChangedConfigurationDecidesTheClassesAndTheRights() throws IOException {
    configure("\"app.jar\"", "\"two\"");

    assertThat(warmLines(configured, "Forged", "one/data", "two/data"))
        .containsExactly("ClassNotFoundException", "SecurityException", "two");
  }

  @Test
  void flagsAndLinksInGrantsAreResolvedAtEachLaunch() throws IOException {
    configure(CLASS_PATH, "\"link\"");
    List<String> both = List.of("one/data", "two/data");
    assertThat(warmLines(configured, both)).containsExactly("one", "SecurityException");
    assertThat(warmLines("--allow-read=two", "--deny-read=one", configured, both))
        .containsExactly("SecurityException", "two");

    Files.delete(shared.resolve("link"));
    Files.createSymbolicLink(shared.resolve("link"), Path.of("two"));

    assertThat(warmLines(configured, both)).containsExactly("SecurityException", "two");
  }

  @Test
  void aRelativeGrantFollowsTheWorkingDirectory() throws IOException {
    configure(CLASS_PATH, "");
    for (String folder : List.of("one", "two")) {
      try (CacheRig there = new CacheRig(Jdk.newest(), shared.resolve(folder), rig.home)) {
        assertThat(
                there
                    .watch("--allow-read=.", configured, "../one/data", "../two/data")
                    .warm("p.Main")
                    .lines())
            .containsExactlyInAnyOrder(folder, "SecurityException");
      }
    }
  }

  @Test
  void theEnvironmentIsReadAtEachLaunch(@TempDir Path directory) throws IOException {
    List<String> command = List.of("--allow-env=WORD", "p.Main", "Word", "$WORD");
    try (CacheRig own = new CacheRig(Jdk.newest(), directory)) {
      for (String word : List.of("first", "second")) {
        Path jar = saying("Word", word).writeTo(directory.resolve(word + ".jar"));
        own.shell.env("WORD", word).env("CLASSPATH", Shell.path(shared.resolve("app.jar"), jar));

        assertThat(own.fill(command).lines()).containsExactly(word, word);
        assertThat(own.watch(command).warm("p.Main").lines()).containsExactly(word, word);
      }
    }
  }

  @Test
  void underALockTheDigestCounts(@TempDir Path directory) throws IOException {
    List<String> command = List.of("--config", "tree/layers.json", "--", "Locked");
    try (CacheRig own = new CacheRig(Jdk.newest(), directory)) {
      probe().writeTo(directory.resolve("tree/app.jar"));
      store(directory.resolve("tree/locked.jar"), saying("Locked", "old").entries());
      own.shell.write(
          "tree/layers.json",
          """
          {"layers": {"app": {"classpath": ["app.jar", "locked.jar"], "main": "p.Main"}}}""");
      own.shell.sandbox("lock", "--config", "tree/layers.json").success();
      own.fill(command).success();

      own.shell.run("sh", "-c", "mv tree original && cp -R original tree").success();
      assertThat(own.watch(command).warm("p.Main", "q.Locked").success()).isEqualTo("old\n");

      store(directory.resolve("tree/locked.jar"), saying("Locked", "new").entries());
      assertThat(own.run(command).status()).isEqualTo(125);
      own.shell.sandbox("lock", "--config", "tree/layers.json").success();
      assertThat(own.watch(command).warm("p.Main").success()).isEqualTo("new\n");
    }
  }

  @Test
  void anotherJdkBehindTheSamePathGetsItsOwnClassesAndHooks(@TempDir Path directory)
      throws IOException {
    JarBuilder jar = probe().manifest("Multi-Release", "true");
    for (Jdk jdk : Jdk.all()) {
      jar.file(
          "META-INF/versions/" + jdk.release() + "/q/Release.class",
          saying("Release", "" + jdk.release()).entries().get("q/Release.class"));
    }
    jar.writeTo(directory.resolve("app.jar"));
    List<String> command = List.of("-cp", "app.jar", "p.Main", "Release", "./secret");
    Path path = directory.resolve("jdk");

    try (CacheRig own = new CacheRig(Jdk.newest(), directory)) {
      own.shell.env("JAVA_HOME", path.toString()).write("secret", "text");
      for (Jdk jdk : Jdk.all()) {
        Files.createSymbolicLink(path, jdk.home());
        assertThat(own.run(command)).as("%s", jdk).isEqualTo(ranOn(jdk));
        own.build(command).success();
        assertThat(own.watch(command).warm()).as("%s", jdk).isEqualTo(ranOn(jdk));
        Files.delete(path);
      }
      own.onlyEntry();
      own.save();
      for (Jdk jdk : Jdk.all()) {
        own.restore();
        CacheRig.script(path.resolve("bin/java"), "exec '" + jdk.home() + "/bin/java' \"$@\"");
        assertThat(own.run(command)).as("a shim for %s", jdk).isEqualTo(ranOn(jdk));
      }
    }
  }

  private static Shell.Result ranOn(Jdk jdk) {
    return new Shell.Result(0, jdk.release() + "\nSecurityException\n", "");
  }

  @Test
  void anotherBuildOfTheSandboxWithTheSameSizesAndTimesRunsItsOwnCode(@TempDir Path directory)
      throws IOException {
    Programs.main("new FileInputStream(\"secret\");").writeTo(directory.resolve("app.jar"));
    List<String> command = List.of("-cp", "app.jar", "p.Main");
    try (CacheRig own = new CacheRig(Jdk.newest(), directory)) {
      Path jar = own.copyDistribution("copy").resolve("lib/layer-manager.jar");
      Map<String, byte[]> entries = new LinkedHashMap<>();
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        for (ZipEntry entry : Collections.list(zip.entries())) {
          entries.put(entry.getName(), zip.getInputStream(entry).readAllBytes());
        }
      }
      store(jar, entries);
      own.fill(command);
      assertThat(own.watch(command).warm("p.Main").err()).contains("may not read");

      entries.replaceAll(
          (name, bytes) ->
              new String(bytes, ISO_8859_1).replace("may not", "MAY NOT").getBytes(ISO_8859_1));
      store(jar, entries);

      assertThat(own.fill(command).err()).contains("MAY NOT read");
      own.fill(command);
      assertThat(own.watch(command).warm("p.Main").err()).contains("MAY NOT read");
    }
  }
}
