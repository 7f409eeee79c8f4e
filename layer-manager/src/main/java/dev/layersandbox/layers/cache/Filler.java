package dev.layersandbox.layers.cache;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/**
 * Turns a recording into an entry's classes and archive. It reads the jars and runs none of them.
 */
public final class Filler {
  private static final int LONGEST_LIFE_MINUTES = 10;

  /**
   * Waits until the JVM that started it has ended, or for ten seconds. The subshell outlives its
   * parent, so the program has no child that it did not start.
   */
  private static final String WAIT_THEN_RUN =
      "jvm=$PPID; (n=0; while [ $((n += 1)) -le 50 ] && kill -0 $jvm; do sleep 0.2; done;"
          + " [ -d \"$0\" ] && exec nice -n 19 \"$@\") &";

  private Filler() {}

  /** Returns false if no process could be started. */
  static boolean startInBackground(Entry entry, Path lib) {
    try {
      withoutUsersOptions(
              new ProcessBuilder(
                  "/bin/sh",
                  "-c",
                  WAIT_THEN_RUN,
                  entry.recording.getPath(),
                  java(),
                  "-Xmx512m",
                  "-XX:+UseSerialGC",
                  "-XX:TieredStopAtLevel=1",
                  "-cp",
                  lib.resolve("sandbox.jar").toString(),
                  Filler.class.getName(),
                  entry.directory.getPath(),
                  lib.toString()))
          .directory(new File("/"))
          .redirectInput(new File("/dev/null"))
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .redirectError(ProcessBuilder.Redirect.DISCARD)
          .start()
          .waitFor();
      return true;
    } catch (IOException | InterruptedException noShell) {
      return false;
    }
  }

  static String java() {
    return new File(System.getProperty("java.home"), "bin/java").getPath();
  }

  /** They could name an agent, which is the application's code. */
  static ProcessBuilder withoutUsersOptions(ProcessBuilder builder) {
    for (String variable :
        new String[] {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}) {
      builder.environment().remove(variable);
    }
    return builder;
  }

  /** The background process. Takes the entry's directory and the sandbox's {@code lib}. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Thread work =
        new Thread(new FutureTask<>(() -> Cache.fill(new File(args[0]), Paths.get(args[1]))));
    work.start();
    work.join(TimeUnit.MINUTES.toMillis(LONGEST_LIFE_MINUTES));
    ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
    Runtime.getRuntime().halt(0);
  }

  /** The caller holds the cache's lock. */
  static void fill(Entry entry, Recording recording, Path lib)
      throws IOException, InterruptedException, GeneralSecurityException {
    List<Recording.Use> uses = new ArrayList<>(recording.uses);
    boolean hasEarlier;
    // A command does different jobs, and must not push out of its entry what the others need.
    try (ClassPack earlier = ClassPack.open(entry)) {
      hasEarlier = earlier != null;
      for (int i = 0; earlier != null && i < earlier.classNames.length; i++) {
        uses.add(new Recording.Use(earlier.jarOf(i).path, earlier.classNames[i]));
      }
    }
    Set<List<String>> seen = new HashSet<>();
    uses.removeIf(use -> !seen.add(List.of(use.jar, use.className)));

    List<byte[]> classFiles = ClassPackWriter.write(entry, uses, recording.stamps);
    for (File file : Cache.children(entry.directory)) {
      if (!List.of(
              entry.start,
              entry.classes,
              entry.recording,
              entry.jvmClasses,
              entry.noArchive,
              entry.archive())
          .contains(file)) {
        Entry.delete(file);
      }
    }
    if (ArchiveDump.isExpected(entry)) {
      new ArchiveDump(entry, lib, recording.jvmOptions)
          .make(JvmClassList.merge(entry, hasEarlier), classFiles);
    }
    Files.write(entry.complete.toPath(), new byte[0]);
  }
}
