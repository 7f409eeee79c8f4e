package dev.layersandbox.repository;

import java.lang.module.ModuleDescriptor;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.jar.Attributes;
import org.jspecify.annotations.Nullable;

/**
 * The facts about one jar or class directory, as the running JDK sees it. Immutable, and holds no
 * file open.
 */
public final class Artifact {
  private final Path path;
  private final boolean directory;
  private final String name;
  private final Version version;
  private final @Nullable ModuleDescriptor descriptor;
  private final Attributes manifest;
  private final Contents contents;

  Artifact(
      Path path,
      boolean directory,
      String name,
      Version version,
      @Nullable ModuleDescriptor descriptor,
      Attributes manifest,
      Contents contents) {
    this.path = path;
    this.directory = directory;
    this.name = name;
    this.version = version;
    this.descriptor = descriptor;
    this.manifest = manifest;
    this.contents = contents;
  }

  /**
   * Reads a jar or an exploded module.
   *
   * @throws RepositoryException if it is missing or damaged, or its descriptor is
   */
  public static Artifact read(Path path) {
    return ArtifactReader.read(path, true);
  }

  /**
   * Reads a jar or directory as the class path does: any descriptor is ignored, and a directory is
   * not listed, since it may be huge and may change.
   *
   * @throws RepositoryException if it is missing or damaged
   */
  public static Artifact readPlain(Path path) {
    return ArtifactReader.read(path, false);
  }

  /** Returns the absolute location. */
  public Path path() {
    return path;
  }

  public boolean isDirectory() {
    return directory;
  }

  /** Returns the module name: declared, or else the one it would have as an automatic module. */
  public String name() {
    return name;
  }

  /**
   * Returns the version from the descriptor, the file name or the manifest; empty if none has it.
   */
  public Version version() {
    return version;
  }

  /** Returns the {@code module-info}, which a plain jar lacks. */
  public Optional<ModuleDescriptor> descriptor() {
    return Optional.ofNullable(descriptor);
  }

  /** Returns a main attribute of the manifest. */
  public Optional<String> attribute(String attributeName) {
    return Optional.ofNullable(manifest.getValue(attributeName)).map(String::trim);
  }

  /** Returns the folders that have entries, as {@code com/x}; the root is the empty string. */
  public Set<String> folders() {
    return Collections.unmodifiableSet(contents.folders);
  }

  /** Returns the packages that have classes and whose names a module may use. */
  public Set<String> packages() {
    return contents.classPackages();
  }

  /** Returns the provider classes in {@code META-INF/services}, by service. */
  public Map<String, List<String>> serviceFiles() {
    return Collections.unmodifiableMap(contents.services);
  }

  /** Returns the releases under {@code META-INF/versions} that apply here, highest first. */
  public List<Integer> releases() {
    return List.of(contents.releases.descendingSet().toArray(new Integer[0]));
  }

  /** Returns the folder in which {@link #folders()} counts an entry. */
  public static String folderOf(String entryName) {
    return entryName.substring(0, Math.max(0, entryName.lastIndexOf('/', entryName.length() - 2)));
  }

  /** Whether this is {@code group:artifact:version[:type[:classifier]]}, split at the colons. */
  boolean hasCoordinates(List<String> parts) {
    String artifactId = parts.get(1);
    String classifier = parts.size() > 4 ? "-" + parts.get(4) : "";
    String fileName = artifactId + "-" + parts.get(2) + classifier + ".jar";
    Set<String> groups = contents.mavenGroups.get(artifactId);
    return path.endsWith(fileName) && (groups == null || groups.contains(parts.get(0)));
  }

  /** Returns {@code name@version}, or the name alone where there is no version. */
  @Override
  public String toString() {
    return version.toString().isEmpty() ? name : name + "@" + version;
  }
}
