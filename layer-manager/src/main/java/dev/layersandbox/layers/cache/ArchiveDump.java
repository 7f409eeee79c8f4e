package dev.layersandbox.layers.cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.layersandbox.layers.jvm.Jdk;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;

/** Has a JVM make a class-data archive from a list, which runs none of the listed code. */
final class ArchiveDump {
  private static final int FIRST_RELEASE = 17;
  private static final int ATTEMPTS = 4;
  private static final int TIMEOUT_SECONDS = 120;
  private static final String SOURCE = "classes.jar";

  /** A dump may have failed only because the machine was busy or the disk was full. */
  private static final long RETRY_MILLIS = 24 * 60 * 60_000;

  private final Entry entry;
  private final Path lib;
  private final List<String> jvmOptions;
  private final File draft;
  private final File log;

  ArchiveDump(Entry entry, Path lib, List<String> jvmOptions) {
    this.entry = entry;
    this.lib = lib;
    this.jvmOptions = jvmOptions;
    draft = new File(entry.recording, "archive");
    log = new File(entry.recording, "output");
  }

  static boolean isExpected(Entry entry) {
    return Jdk.RELEASE >= FIRST_RELEASE && !Entry.isYoungerThan(RETRY_MILLIS, entry.noArchive);
  }

  /** Returns the options that decide the layout of objects, and so whether an archive fits. */
  static List<String> optionsThatMatter(String[] jvmOptions) {
    List<String> options = new ArrayList<>();
    for (String option : jvmOptions) {
      if (option.startsWith("-Xmx")
          || option.startsWith("--add-modules=")
          || (option.startsWith("-XX:")
              && ((option.endsWith("GC") && option.contains("Use"))
                  || option.contains("UseCompressed")
                  || option.contains("Compact")
                  || option.contains("MaxRAM")
                  || option.contains("MaxHeapSize")
                  || option.contains("ObjectAlignment")
                  || option.contains("Unlock")))) {
        options.add(option);
      }
    }
    return options;
  }

  /** Leaves an archive in the entry, or the mark that there will be none. */
  void make(Set<String> logged, List<byte[]> layerClasses)
      throws IOException, InterruptedException {
    writeSource(layerClasses);
    // The first launch records, and does not need all that the later ones do.
    try (ZipFile own = new ZipFile(lib.resolve("layer-manager.jar").toFile())) {
      own.stream()
          .map(ZipEntry::getName)
          .filter(name -> name.matches(".*/(cache/(ClassPack\\b|LaunchCache)|loader/).*\\.class"))
          .forEach(name -> logged.add(name.substring(0, name.lastIndexOf('.'))));
    }
    Set<String> refused = new HashSet<>();
    for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
      JvmClassList list =
          new JvmClassList(logged, attempt < ATTEMPTS ? layerClasses : List.of(), SOURCE, refused);
      Files.write(new File(entry.recording, "list").toPath(), list.lines(), ISO_8859_1);
      if (jvm("-Xshare:dump", "-XX:SharedClassListFile=list") && jvm("-Xshare:on", "-version")) {
        Files.move(draft.toPath(), entry.archive().toPath(), StandardCopyOption.ATOMIC_MOVE);
        Entry.delete(entry.noArchive);
        return;
      }
      // One line that the JVM dislikes ends the whole dump.
      Matcher line =
          Pattern.compile("class list file list (\\d+):")
              .matcher(new String(Files.readAllBytes(log.toPath()), ISO_8859_1));
      if (line.find()) {
        refused.add(list.keyOf(Integer.parseInt(line.group(1))));
      } else {
        // JDK 17 can crash on the lambdas of a class that it leaves out.
        logged.stream().filter(entry -> entry.startsWith("@lambda-proxy")).forEach(refused::add);
      }
    }
    Files.write(entry.noArchive.toPath(), Files.readAllBytes(log.toPath()));
  }

  private void writeSource(List<byte[]> layerClasses) throws IOException {
    Set<String> names = new HashSet<>();
    try (ZipOutputStream jar =
        new ZipOutputStream(
            new BufferedOutputStream(new FileOutputStream(new File(entry.recording, SOURCE))))) {
      jar.setLevel(Deflater.NO_COMPRESSION);
      for (byte[] bytes : layerClasses) {
        String name = new ClassReader(bytes).getClassName();
        if (names.add(name)) {
          jar.putNextEntry(new ZipEntry(name + ".class"));
          jar.write(bytes);
        }
      }
    }
  }

  private boolean jvm(String... task) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(Filler.java()));
    command.addAll(jvmOptions);
    command.add("-XX:-CreateCoredumpOnCrash");
    command.addAll(
        List.of(
            "-XX:SharedArchiveFile=" + draft.getName(),
            "-cp",
            lib.resolve("sandbox.jar").toString()));
    command.addAll(List.of(task));
    Process jvm =
        Filler.withoutUsersOptions(new ProcessBuilder(command))
            .directory(entry.recording)
            .redirectErrorStream(true)
            .redirectOutput(log)
            .start();
    try {
      return jvm.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS) && jvm.exitValue() == 0;
    } finally {
      jvm.destroyForcibly();
    }
  }
}
