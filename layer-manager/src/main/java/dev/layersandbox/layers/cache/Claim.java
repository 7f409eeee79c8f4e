package dev.layersandbox.layers.cache;

import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entry that {@code bin/sandbox} chose for this JVM, and what it asked of it. */
public final class Claim {
  private static final String ENTRY = "dev.layersandbox.cache";
  private static final String ARCHIVE = ENTRY + ".archive";
  private static final String RECORDS = ENTRY + ".records";
  private static final String CLASS_LIST = "-XX:DumpLoadedClassList=";

  /** Set by {@code cache build}, to the file of its {@link Rehearsal}. */
  public static final String REHEARSAL = ENTRY + ".rehearsal";

  /** Longer than a recording waits for its turn and is then used. */
  private static final long ABANDONED_MILLIS = 15 * 60_000;

  final Entry entry;
  final boolean records;
  private final Path lib;
  private final String archive;
  private final boolean isPrivate;
  private boolean ownsRecording;

  private Claim(Entry entry, Path lib, String archive, boolean records) throws IOException {
    this.entry = entry;
    this.lib = lib;
    this.archive = archive;
    this.records = records;
    ownsRecording = records;
    isPrivate = entry.isPrivate();
  }

  /** Takes the launcher's properties out of the JVM. Null if it chose no entry. */
  public static @Nullable Claim take(Path lib) {
    String directory = System.clearProperty(ENTRY);
    String archive = System.clearProperty(ARCHIVE);
    boolean records = System.clearProperty(RECORDS) != null;
    try {
      return directory == null
              || !new File(directory)
                  .getAbsoluteFile()
                  .getParentFile()
                  .getName()
                  .equals(Entry.FOLDER)
          ? null
          : new Claim(
              new Entry(new File(directory), Entry.identityOf(lib)),
              lib,
              archive == null ? "" : archive,
              records);
    } catch (IOException | InvalidPathException clearedOrNotInThisLocale) {
      return null;
    }
  }

  /** Returns the directory of all entries, which layers may not change. */
  public Path cache() {
    return entry.directory.getParentFile().toPath();
  }

  public boolean hasMappedArchive() {
    return !archive.isEmpty() && System.getProperty("java.vm.info", "").contains("sharing");
  }

  /** Deletes what is stale, damaged or open to others. Returns whether the entry may be used. */
  public boolean discardUnfit() {
    boolean foreign = !archive.isEmpty() && !archive.equals(entry.archive().getName());
    if (!isPrivate) {
      Entry.delete(entry.directory.getParentFile());
    } else if (foreign || (!archive.isEmpty() && !hasMappedArchive())) {
      Entry.delete(new File(entry.directory, archive));
      Entry.delete(entry.complete);
    }
    return isPrivate && !(foreign && hasMappedArchive());
  }

  /**
   * For a launch that goes ahead: has its recording used, or sees to it that a later one records.
   *
   * @param hasPack whether the entry's classes could be read
   * @param hasChangedJar whether some of them are of a jar that has changed since
   */
  void settle(boolean isRecording, boolean hasPack, boolean hasChangedJar) {
    boolean unused = entry.directory.setLastModified(System.currentTimeMillis());
    String rehearsal = System.getProperty(REHEARSAL);
    if (!records) {
      if (entry.recording.exists() && !Entry.isYoungerThan(ABANDONED_MILLIS, entry.recording)) {
        Entry.delete(entry.recording);
      }
      // Someone who edits a jar between runs should not pay for a new archive each time.
      if (!hasPack
          || (hasChangedJar && rehearsal != null)
          || (!hasMappedArchive() && ArchiveDump.isExpected(entry))) {
        unused = entry.complete.delete();
      }
    } else if (!isRecording || (rehearsal == null && !Filler.startInBackground(entry, lib))) {
      release();
    }
    if (rehearsal != null) {
      new Rehearsal(new File(rehearsal)).reached(entry);
    }
  }

  /** Lets another launch record. Leaves no entry for a command that has never started. */
  public void release() {
    if (ownsRecording) {
      ownsRecording = false;
      Entry.delete(entry.classes.exists() ? entry.recording : entry.directory);
    }
  }

  /**
   * Returns this JVM's options for one that takes over the run.
   *
   * @param withCache false if that JVM has options with which the entry may not be used
   */
  public static List<String> passOn(List<String> jvmOptions, boolean withCache) {
    boolean cached = jvmOptions.stream().anyMatch(option -> option.startsWith("-D" + ENTRY + "="));
    List<String> options = new ArrayList<>();
    for (String option : jvmOptions) {
      boolean isList = cached && option.startsWith(CLASS_LIST);
      if (withCache) {
        // This JVM goes on writing its own list.
        options.add(isList ? option + JvmClassList.OF_SECOND_JVM : option);
      } else if (!isList
          && !(cached && option.startsWith("-XX:SharedArchiveFile="))
          && !(option.startsWith("-D" + ENTRY) && !option.startsWith("-D" + REHEARSAL))) {
        options.add(option);
      }
    }
    return options;
  }
}
