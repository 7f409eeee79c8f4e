package dev.layersandbox.layers.plan;

import dev.layersandbox.layers.spec.Entry;
import dev.layersandbox.layers.spec.LayerDefinition;
import dev.layersandbox.layers.spec.LockFile;
import dev.layersandbox.layers.spec.LockedArtifact;
import dev.layersandbox.layers.spec.LockedLoader;
import dev.layersandbox.layers.spec.Problem;
import dev.layersandbox.repository.Artifact;
import dev.layersandbox.repository.StoredItem;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Describes planned artifacts as a lock does. Reads each file once, and notices later changes. */
public final class Fingerprints {
  private final Map<Path, String> digests = new HashMap<>();
  private final Map<Path, String> stamps = new HashMap<>();

  /** Returns the lock of a plan, to be kept at {@code path}. */
  public LockFile of(Plan plan, Path path) {
    Map<String, Map<String, LockedLoader>> layers = new HashMap<>();
    for (LayerPlan layer : plan.layers) {
      layers.put(
          layer.name(),
          Map.of("platform", of(layer, layer.platform, path), "app", of(layer, layer.app, path)));
    }
    return new LockFile(path, layers);
  }

  LockedLoader of(LayerPlan layer, LoaderPlan loader, Path lock) {
    List<LockedArtifact> modules = new ArrayList<>();
    loader.modules().forEach(module -> modules.add(of(layer.definition, module.artifact(), lock)));
    List<LockedArtifact> classPath = new ArrayList<>();
    loader.classPath().forEach(artifact -> classPath.add(of(layer.definition, artifact, lock)));
    return new LockedLoader(modules, classPath);
  }

  private LockedArtifact of(LayerDefinition layer, Artifact artifact, Path lock) {
    Map<String, String> facts = new HashMap<>();
    facts.put("name", artifact.name());
    facts.put("version", artifact.version().toString());
    artifact
        .stored()
        .flatMap(StoredItem::coordinates)
        .ifPresent(own -> facts.put("coordinates", own.toString()));
    facts.put("file", nameOf(artifact.path(), artifact.isKept() || artifact.isInMemory(), lock));
    facts.put("sha256", sha256(artifact));
    Path archive = artifact.archive().orElse(null);
    if (archive != null) {
      facts.put("archive", String.valueOf(archive.getFileName()));
      facts.put("archiveSha256", digest(archive, () -> Artifact.sha256Of(archive)));
    }
    String fetched = facts.getOrDefault("archiveSha256", sha256(artifact));
    Stream.of(layer.platform, layer.modules, layer.classpath)
        .flatMap(List::stream)
        .filter(entry -> entry.kind == Entry.Kind.REMOTE && entry.remote().sha256.equals(fetched))
        .findFirst()
        .ifPresent(entry -> facts.put("url", entry.text.split("#", 2)[0]));
    return new LockedArtifact(facts);
  }

  /** Where a store, the cache or another directory lies is this machine's own affair. */
  private static String nameOf(Path file, boolean kept, Path lock) {
    Path base = lock.toAbsolutePath().normalize().resolveSibling("");
    Path path = file.normalize();
    return kept || !path.startsWith(base)
        ? String.valueOf(path.getFileName())
        : base.relativize(path).toString().replace(File.separatorChar, '/');
  }

  public String sha256(Artifact artifact) {
    return digest(artifact.path(), artifact::sha256);
  }

  private String digest(Path path, Supplier<String> reader) {
    return digests.computeIfAbsent(
        path,
        unread -> {
          if (Files.isRegularFile(path)) {
            stamps.put(path, Artifact.stampOf(path));
          }
          return reader.get();
        });
  }

  /** Throws if a file was touched since just before it was read. */
  void checkUnchanged() {
    stamps.forEach(
        (path, stamp) -> {
          if (!Files.exists(path) || !Artifact.stampOf(path).equals(stamp)) {
            throw new Problem("", path + " changed after it was checked against the lock")
                .fix("try again when nothing is writing to it")
                .exception();
          }
        });
  }
}
