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

  /** The jars whose classes every archive may hold. */
  private static final String[] OWN_JARS = {
    "sandbox", "sandbox-agent", "layer-manager", "repository", "jakarta.json-api", "parsson"
  };

  private static final int ZIP_END_BYTES = 22;
  private static final int DIRECTORY_SIZE_OFFSET = 12;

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

  /** Says that this JVM could not make an archive, so that nobody tries again and again. */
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
    for (String name : OWN_JARS) {
      addDirectory(new File(lib.toString(), name + ".jar"), build);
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

  /** A jar's directory has the checksum of each of its classes. Ours have no comment after it. */
  private static void addDirectory(File file, CRC32 sum) throws IOException {
    try (RandomAccessFile jar = new RandomAccessFile(file, "r")) {
      long end = jar.length() - ZIP_END_BYTES;
      jar.seek(end + DIRECTORY_SIZE_OFFSET);
      long size = Integer.reverseBytes(jar.readInt()) & 0xffffffffL;
      byte[] directory = new byte[(int) Math.min(size, end)];
      jar.seek(end - directory.length);
      jar.readFully(directory);
      sum.update(directory, 0, directory.length);
    }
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

  /** False also if the file is absent. */
  static boolean isYoungerThan(long millis, File file) {
    return Math.abs(System.currentTimeMillis() - file.lastModified()) < millis;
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
