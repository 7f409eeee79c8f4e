package dev.layersandbox.layers.cache;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;

/** The directory of one command on one JDK. {@code bin/sandbox} knows some of these names too. */
final class Entry {
  /** The name of the directory of all entries. */
  static final String FOLDER = "launch";

  private static final String[] OWN_JARS = {"sandbox.jar", "layer-manager.jar", "repository.jar"};

  /** Enough to hold a jar's directory, which has the checksum of each of its classes. */
  private static final int JAR_TAIL = 128 << 10;

  final File directory;

  /** Stands for this JDK and this build of the sandbox. Files with another one are ignored. */
  final String identity;

  /** The patches with the hooks, and what was found in the jars. */
  final File start;

  final File classes;

  /** Made by the one launch that may record, and deleted once the recording is used. */
  final File recording;

  /** The JVM's lists of classes, from all recordings. */
  final File jvmClasses;

  /** While this is absent, the next launch records. */
  final File complete;

  /** Says that this JVM cannot make or use an archive, so that nobody tries again and again. */
  final File noArchive;

  Entry(File directory, String identity) {
    this.directory = directory;
    this.identity = identity;
    start = new File(directory, "start");
    classes = new File(directory, "classes");
    recording = new File(directory, "recording");
    jvmClasses = new File(directory, "jvm-classes");
    complete = new File(directory, "complete");
    noArchive = new File(directory, identity + ".no-archive");
  }

  /** The JVM knows a jar by its size and time, and reproducible builds all have the same time. */
  File archive() {
    return new File(directory, identity + ".jsa");
  }

  /** Goes by content and not by stamp, so that it holds when an image is unpacked elsewhere. */
  static String identityOf(Path lib) throws IOException {
    CRC32 build = new CRC32();
    byte[] tail = new byte[JAR_TAIL];
    for (String name : OWN_JARS) {
      try (RandomAccessFile jar = new RandomAccessFile(lib.resolve(name).toFile(), "r")) {
        int length = (int) Math.min(jar.length(), tail.length);
        jar.seek(jar.length() - length);
        jar.readFully(tail, 0, length);
        build.update(tail, 0, length);
      }
    }
    File modules = new File(System.getProperty("java.home"), "lib/modules");
    String jdk =
        modules
            + System.getProperty("java.vm.version")
            + modules.length()
            + " "
            + modules.lastModified() / 1000;
    return Long.toHexString(build.getValue()) + "-" + Integer.toHexString(jdk.hashCode());
  }

  /**
   * What is in the cache runs with all of the user's rights, so nobody else may have written it.
   */
  boolean isPrivate() throws IOException {
    int groupAndOthers = 0077;
    return ((Integer) Files.getAttribute(directory.getParentFile().toPath(), "unix:mode")
            & groupAndOthers)
        == 0;
  }

  /** Deletes what it can, and follows no link. */
  static void delete(File file) {
    File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
    for (File child : children == null ? new File[0] : children) {
      delete(child);
    }
    boolean unused = file.delete();
  }
}
