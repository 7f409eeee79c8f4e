package dev.layersandbox.layers.tooling;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.layersandbox.layers.policy.Protection;
import dev.layersandbox.layers.spec.Watch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** One file or directory in a watched directory, and how long it has been as it is. */
final class Drop {
  /** A copy may keep the size and the modification time, but not the time of the last change. */
  private static final String ATTRIBUTES =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix")
          ? "unix:size,lastModifiedTime,ctime,fileKey"
          : "size,lastModifiedTime,creationTime,fileKey";

  private static final Duration FILE_AT_REST = Duration.ofMillis(150);

  /** Unlike an archive, a directory does not show that it is incomplete. */
  private static final Duration DIRECTORY_AT_REST = Duration.ofMillis(1500);

  private static final Duration GIVE_UP = Duration.ofSeconds(3);
  private static final long ABSENT = -1;

  final Path path;
  final Watch watch;
  private long fingerprint = ABSENT;
  private long changedAt = System.nanoTime();
  private long lookedAt = changedAt;
  private boolean tried;
  private @Nullable String failure;
  private @Nullable Protection protection;

  Drop(Path path, Watch watch) {
    this.path = path;
    this.watch = watch;
  }

  /** Looks at the file again, and says whether it has changed. */
  boolean look() {
    long now = fingerprint();
    lookedAt = System.nanoTime();
    if (now == fingerprint) {
      return false;
    }
    fingerprint = now;
    changedAt = lookedAt;
    tried = false;
    failure = null;
    protectTarget();
    return true;
  }

  /** Whoever could write where a link leads could run code under this directory's policy. */
  private void protectTarget() {
    Protection before = protection;
    protection = fingerprint == ABSENT ? null : new Protection(List.of(path), List.of());
    if (protection != null) {
      protection.enable();
    }
    if (before != null) {
      before.close();
    }
  }

  private long fingerprint() {
    try (Stream<Path> all = Files.walk(path.toRealPath())) {
      long sum = 0;
      for (Iterator<Path> files = all.iterator(); files.hasNext(); ) {
        Path file = files.next();
        CRC32 hash = new CRC32();
        Object attributes = Files.readAttributes(file, ATTRIBUTES, LinkOption.NOFOLLOW_LINKS);
        hash.update((file + " " + attributes).getBytes(UTF_8));
        sum += hash.getValue();
      }
      return sum;
    } catch (IOException | UncheckedIOException unreadable) {
      return Files.notExists(path, LinkOption.NOFOLLOW_LINKS) ? ABSENT : 0;
    }
  }

  private boolean hasRested(Duration time) {
    return lookedAt - changedAt >= time.toNanos();
  }

  /** Many tools delete a file before they write it again. */
  boolean isGone() {
    return fingerprint == ABSENT && hasRested(FILE_AT_REST);
  }

  /** Says once for each state of the file that it is time to try it. */
  boolean takeTurn() {
    boolean due =
        !tried
            && fingerprint != ABSENT
            && hasRested(Files.isDirectory(path) ? DIRECTORY_AT_REST : FILE_AT_REST);
    tried |= due;
    return due;
  }

  void tryAgain() {
    tried = false;
    failure = null;
  }

  void failed(String cause) {
    failure = cause;
  }

  /** Returns a failure once, when the file no longer looks like a copy in progress. */
  Optional<String> takeFailure() {
    Optional<String> due = Optional.ofNullable(hasRested(GIVE_UP) ? failure : null);
    failure = due.isPresent() ? null : failure;
    return due;
  }
}
