package dev.layersandbox.layers.cache;

import dev.layersandbox.layers.LayerException;
import dev.layersandbox.repository.Repository;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** All entries. One process at a time fills or deletes them; launches take no lock. */
public final class Cache {
  public static final String LIMIT = "SANDBOX_CACHE_MB";

  private static final long DEFAULT_MEGABYTES = 1024;

  private final File directory;

  Cache(Path directory) {
    this.directory = directory.toFile();
  }

  /** Returns the one that {@code bin/sandbox} uses. */
  public static Cache ofUser() {
    return new Cache(Repository.home().resolve("cache").resolve(Entry.FOLDER));
  }

  public boolean hasCompleteEntryUsedSince(long millis) {
    // Some file systems keep whole seconds.
    return entries().stream()
        .anyMatch(
            entry ->
                entry.lastModified() >= millis / 1000 * 1000
                    && new Entry(entry, "").complete.exists());
  }

  /** Uses every recording that is waiting, if it is of this JDK. */
  public void fillAll(Path lib) {
    for (File entry : entries()) {
      fill(entry, lib);
    }
  }

  void fill(File entryDirectory, Path lib) {
    locked(
        () -> {
          Entry entry = new Entry(entryDirectory, Entry.identityOf(lib));
          if (Recording.isWaitingIn(entry)) {
            try {
              Filler.fill(entry, lib);
            } finally {
              Entry.delete(entry.recording);
              trim();
            }
          }
        });
  }

  /** Deletes the entries that were used longest ago, until the rest are within the limit. */
  private void trim() {
    String megabytes = System.getenv().getOrDefault(LIMIT, "");
    long room =
        (megabytes.matches("\\d{1,9}") ? Long.parseLong(megabytes) : DEFAULT_MEGABYTES) << 20;
    Map<File, Long> lastUse = new HashMap<>();
    List<File> entries = entries();
    entries.forEach(entry -> lastUse.put(entry, entry.lastModified()));
    entries.sort(Comparator.<File, Long>comparing(lastUse::get).reversed());
    for (File entry : entries) {
      room -= sizeOf(entry);
      if (room < 0) {
        Entry.delete(entry);
      }
    }
  }

  /** Waits for a process that is filling an entry. Returns the number of bytes that were freed. */
  public long clear() {
    long before = size();
    locked(() -> entries().forEach(Entry::delete));
    if (!entries().isEmpty() && size() >= before) {
      throw new LayerException(
          directory + " cannot be cleared\n  fix  check that you may write to it");
    }
    return Math.max(0, before - size());
  }

  public long size() {
    return sizeOf(directory);
  }

  private static long sizeOf(File file) {
    return file.isDirectory()
        ? children(file).stream().mapToLong(Cache::sizeOf).sum()
        : file.length();
  }

  private List<File> entries() {
    List<File> entries = children(directory);
    entries.removeIf(file -> !file.isDirectory());
    return entries;
  }

  static List<File> children(File directory) {
    File[] children = directory.listFiles();
    return new ArrayList<>(children == null ? List.of() : List.of(children));
  }

  private interface Work {
    void run() throws IOException, InterruptedException, GeneralSecurityException;
  }

  private void locked(Work work) {
    if (!directory.isDirectory()) {
      return;
    }
    try (FileChannel file =
            FileChannel.open(
                new File(directory, "lock").toPath(),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE);
        FileLock unused = file.lock()) {
      work.run();
    } catch (IOException | InterruptedException | GeneralSecurityException e) {
      throw new LayerException("the cache in " + directory + " cannot be changed (" + e + ")");
    }
  }
}
