package dev.layersandbox.repository;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Turns a file of any known form, or a stored one, into artifacts. */
final class Archives {
  private Archives() {}

  static List<Artifact> read(Path path, boolean asModules) {
    if (!Files.isRegularFile(path) || !Unpacker.nameOf(path).isPresent()) {
      return List.of(ArtifactReader.read(path, asModules));
    }
    try {
      boolean isZip = Unpacker.hasSuffix(path, ".zip");
      if (isZip) {
        ZipReader.checkLimits(path);
      }
      if (isZip || Unpacker.hasSuffix(path, ".jar")) {
        Artifact asItIs = ArtifactReader.read(path, asModules);
        if (!needsUnpacking(asItIs)) {
          return List.of(asItIs);
        }
      }
      Provenance provenance = new Provenance(null, path.toAbsolutePath(), Unpackings.of(path));
      List<Artifact> all = new ArrayList<>(List.of(first(provenance, asModules)));
      all.addAll(rest(provenance, asModules));
      return all;
    } catch (IOException e) {
      throw new RepositoryException(path + " cannot be read (" + e.getMessage() + ")", e);
    }
  }

  /**
   * To {@code java} a zip is a jar. Here it is one unless it only wraps jars or a class directory.
   */
  private static boolean needsUnpacking(Artifact file) {
    Contents contents = file.contents;
    return contents.isSpringBoot
        || (Unpacker.hasSuffix(file.path(), ".zip")
            && (contents.hasArchives || hasMisplacedClasses(file)));
  }

  private static boolean hasMisplacedClasses(Artifact zip) {
    try (ZipFile file = new ZipFile(zip.path().toFile())) {
      ZipEntry entry =
          file.stream()
              .filter(
                  each ->
                      each.getName().endsWith(".class")
                          && !each.getName().startsWith("META-INF/")
                          && !each.getName().startsWith("__MACOSX/"))
              .findFirst()
              .orElse(null);
      return entry != null
          && !entry
              .getName()
              .equals(ClassFile.nameOf(file.getInputStream(entry), entry.getName()) + ".class");
    } catch (IOException notAClass) {
      return false;
    }
  }

  static Artifact read(StoredItem item, Readings<Artifact> jars) {
    Path file = item.file();
    if (item.isArchive() && !Files.exists(file)) {
      throw new RepositoryException(file + " does not exist");
    }
    Provenance provenance =
        item.isArchive()
            ? new Provenance(item, file, Unpackings.of(item))
            : new Provenance(item, null, null);
    Artifact artifact =
        item.isArchive()
            ? first(provenance, true)
            : jars.of(file, () -> ArtifactReader.read(file, true)).from(provenance);
    return artifact.as(
        artifact.descriptor().isPresent() ? artifact.name() : item.name(), item.version());
  }

  /** The application's own part stands for the archive, and has its main class. */
  private static Artifact first(Provenance provenance, boolean asModule) {
    Unpacked code = Objects.requireNonNull(provenance.unpacked).code;
    Path archive = Objects.requireNonNull(provenance.archive);
    Artifact first =
        ArtifactReader.read(code.entries().get(0), asModule && code.isModular()).from(provenance);
    Attributes manifest = new Attributes(first.manifest);
    if (first.isDirectory()
        && (Unpacker.hasSuffix(archive, ".jar") || Unpacker.hasSuffix(archive, ".war"))) {
      manifest.putAll(ArtifactReader.read(archive, false).manifest);
      manifest.remove(Attributes.Name.CLASS_PATH);
    }
    if (code.mainClasses().size() == 1) {
      manifest.put(Attributes.Name.MAIN_CLASS, code.mainClasses().get(0));
    } else {
      manifest.remove(Attributes.Name.MAIN_CLASS);
    }
    String fileName = nameAsJar(archive);
    return first.isDirectory() && !first.descriptor().isPresent()
        ? first
            .with(manifest)
            .as(ModuleNames.nameOfFile(fileName), Version.of(ModuleNames.versionOfFile(fileName)))
        : first.with(manifest);
  }

  static String nameAsJar(Path archive) {
    return Unpacker.nameOf(archive).orElse(String.valueOf(archive.getFileName())) + ".jar";
  }

  static List<Artifact> rest(Provenance provenance, boolean asModules) {
    List<Artifact> rest = new ArrayList<>();
    List<Path> entries =
        provenance.unpacked == null ? List.of() : provenance.unpacked.code.entries();
    for (int i = 1; i < entries.size(); i++) {
      rest.add(
          ArtifactReader.read(entries.get(i), asModules)
              .from(new Provenance(null, provenance.archive, provenance.unpacked)));
    }
    return rest;
  }
}
