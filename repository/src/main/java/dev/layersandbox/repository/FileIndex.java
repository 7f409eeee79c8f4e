package dev.layersandbox.repository;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Finds records by the name of their file, which is how coordinates find a jar that was added as a
 * file. {@code index/FILE} lists the records that may have it. The index is derived, and is made
 * again when it is missing.
 */
final class FileIndex {
  private final Store store;
  private final Path folder;

  FileIndex(Store store) {
    this.store = store;
    this.folder = store.root.resolve("index");
  }

  List<Path> recordsOf(String fileName) {
    try {
      if (!Files.isDirectory(folder)) {
        store.locked(this::buildIfMissing);
      }
      List<Path> records = new ArrayList<>();
      lines(fileName).forEach(line -> records.add(store.root.resolve(line)));
      return records;
    } catch (IOException readOnly) {
      return scan().getOrDefault(fileName, Set.of()).stream()
          .map(store.root::resolve)
          .collect(Collectors.toList());
    }
  }

  /** Called with the store locked, before the record is written. */
  void add(String fileName, Path record, Scratch scratch) throws IOException {
    buildIfMissing();
    Set<String> lines = lines(fileName);
    if (lines.add(Disk.nameIn(store.root, record))) {
      scratch.publish(String.join("\n", lines), folder.resolve(Disk.fileName(fileName)));
    }
  }

  private Set<String> lines(String fileName) throws IOException {
    Path file = folder.resolve(Disk.fileName(fileName));
    return new TreeSet<>(Files.exists(file) ? Files.readAllLines(file) : List.of());
  }

  /** Called with the store locked. */
  void buildIfMissing() throws IOException {
    if (Files.isDirectory(folder)) {
      return;
    }
    try (Scratch scratch = new Scratch(store.root)) {
      Path staged = scratch.newDirectory();
      for (Map.Entry<String, Set<String>> file : scan().entrySet()) {
        Files.write(staged.resolve(Disk.fileName(file.getKey())), file.getValue());
      }
      Disk.publish(staged, folder);
    }
  }

  /** Called with the store locked. Drops what is outdated, and mends what is damaged. */
  void rebuild() throws IOException {
    Leases.deleteIfUnused(store.root, "index", folder);
    buildIfMissing();
  }

  private Map<String, Set<String>> scan() {
    Map<String, Set<String>> byFile = new HashMap<>();
    store
        .records(leftToVerify -> {})
        .forEach(
            (record, item) -> {
              if (isIndexed(item, record)) {
                byFile
                    .computeIfAbsent(item.fileName, name -> new TreeSet<>())
                    .add(Disk.nameIn(store.root, record));
              }
            });
    return byFile;
  }

  static boolean isIndexed(StoredItem item, Path record) {
    return !item.coordinates().isPresent() && record.equals(item.record(StoredItem.Key.NAME));
  }
}
