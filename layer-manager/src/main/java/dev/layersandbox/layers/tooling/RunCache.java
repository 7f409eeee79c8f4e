package dev.layersandbox.layers.tooling;

import dev.layersandbox.layers.cache.Cache;
import dev.layersandbox.layers.cache.Claim;
import dev.layersandbox.layers.cache.Rehearsal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The launch cache, as the command line deals with it. */
public final class RunCache {
  /** Names an empty file. Such a run prepares everything, and ends before its main class starts. */
  public static final String REHEARSAL = Claim.REHEARSAL;

  /** The variable with the limit in megabytes. */
  public static final String LIMIT = Cache.LIMIT;

  public static final RunCache NONE = new RunCache(null);

  @Nullable Claim claim;
  private boolean taintsThisJvm;

  private RunCache(@Nullable Claim claim) {
    this.claim = claim;
  }

  /** Returns what {@code bin/sandbox} chose for this JVM. */
  public static RunCache ofThisJvm(Path lib) {
    Claim claim = Claim.take(lib);
    RunCache cache = new RunCache(claim);
    if (claim != null && !claim.discardUnfit()) {
      cache.taintsThisJvm = claim.hasMappedArchive();
      cache.giveUp();
    }
    return cache;
  }

  /** Whether this JVM has classes from an archive that it should not have used. */
  public boolean taintsThisJvm() {
    return taintsThisJvm;
  }

  public boolean isInUse() {
    return claim != null;
  }

  /** For a launch that fails, or goes on without the cache. */
  public void giveUp() {
    if (claim != null) {
      claim.release();
      claim = null;
    }
  }

  /** Returns this JVM's options for another that takes over, with or without the cache. */
  public static List<String> passOn(List<String> jvmOptions, boolean withCache) {
    return Claim.passOn(jvmOptions, withCache);
  }

  /** Fills the entry of the rehearsal that was given this file. Returns whether it is complete. */
  public static boolean fillRehearsed(Path note, Path lib) throws IOException {
    return new Rehearsal(note.toFile()).fillEntry(lib);
  }

  public static long size() {
    return Cache.ofUser().size();
  }

  /** Returns the number of bytes that were freed. */
  public static long clear() {
    return Cache.ofUser().clear();
  }
}
