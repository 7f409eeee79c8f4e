package dev.layersandbox.cli;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;

/** Packs a directory so that only its names and contents decide the bytes. */
final class ReproducibleArchive {
  private static final LocalDateTime TIME = LocalDateTime.of(2000, 2, 1, 12, 0);

  private ReproducibleArchive() {}

  private interface Header<E> {
    E of(String name, long size, int mode);
  }

  static void tarGz(Path directory, Set<Path> executables, Path archive) throws IOException {
    try (OutputStream file = new BufferedOutputStream(Files.newOutputStream(archive));
        TarArchiveOutputStream out =
            new TarArchiveOutputStream(new GzipCompressorOutputStream(file), "UTF-8")) {
      out.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      out.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
      pack(
          directory,
          executables,
          out,
          (name, size, mode) -> {
            TarArchiveEntry entry = new TarArchiveEntry(name);
            entry.setSize(size);
            entry.setMode(mode);
            entry.setModTime(TIME.toInstant(ZoneOffset.UTC).toEpochMilli());
            return entry;
          });
    }
  }

  static void zip(Path directory, Set<Path> executables, Path archive) throws IOException {
    try (ZipArchiveOutputStream out = new ZipArchiveOutputStream(archive)) {
      pack(
          directory,
          executables,
          out,
          (name, size, mode) -> {
            ZipArchiveEntry entry = new ZipArchiveEntry(name);
            entry.setSize(size);
            entry.setUnixMode(mode);
            // A zip holds the time on the local clock.
            entry.setTime(TIME.atZone(ZoneId.systemDefault()).toInstant().toEpochMilli());
            return entry;
          });
    }
  }

  private static <E extends ArchiveEntry> void pack(
      Path directory, Set<Path> executables, ArchiveOutputStream<E> out, Header<E> header)
      throws IOException {
    Path parent = directory.resolveSibling("");
    Map<String, Path> byName = new TreeMap<>();
    try (Stream<Path> all = Files.walk(directory)) {
      all.forEach(
          path ->
              byName.put(
                  parent.relativize(path).toString().replace(File.separatorChar, '/'), path));
    }
    for (Map.Entry<String, Path> member : byName.entrySet()) {
      Path path = member.getValue();
      if (Files.isDirectory(path)) {
        out.putArchiveEntry(header.of(member.getKey() + "/", 0, UnixStat.DIR_FLAG | 0755));
      } else {
        int mode = UnixStat.FILE_FLAG | (executables.contains(path) ? 0755 : 0644);
        out.putArchiveEntry(header.of(member.getKey(), Files.size(path), mode));
        Files.copy(path, out);
      }
      out.closeArchiveEntry();
    }
  }
}
