package dev.layersandbox.repository;

import java.io.Closeable;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where an artifact came from, beyond the file that it is. Immutable. */
final class Provenance {
  static final Provenance NONE = new Provenance(null, null, null);

  final @Nullable StoredItem item;
  final @Nullable Path archive;
  final @Nullable Unpackings unpacked;
  final @Nullable MemoryJar memory;

  Provenance(@Nullable StoredItem item, @Nullable Path archive, @Nullable Unpackings unpacked) {
    this.item = item;
    this.archive = archive;
    this.unpacked = unpacked;
    this.memory = null;
  }

  Provenance(MemoryJar memory) {
    this.item = null;
    this.archive = null;
    this.unpacked = null;
    this.memory = memory;
  }

  Closeable lease() {
    if (unpacked != null) {
      return Leases.take(unpacked.root, unpacked.key);
    }
    return item == null ? () -> {} : Leases.take(item.root, item.sha256());
  }
}
