package dev.layersandbox.repository;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A directory in which artifacts are found by name: a managed store, or a plain directory of jars
 * and exploded modules. Every call sees the directory as it is then. Thread safe; holds no file
 * open.
 */
public final class Repository {
  private final Path directory;
  private final Store store;
  private final JarDirectory plain;

  private Repository(Path directory) {
    this.directory = directory;
    this.store = new Store(directory);
    this.plain = new JarDirectory(directory);
  }

  /** Opens a repository. A directory that is missing or empty becomes a store on the first add. */
  public static Repository at(Path directory) {
    return new Repository(directory.toAbsolutePath());
  }

  /** Opens the default store, {@code repository} in {@link #home()}. */
  public static Repository defaultStore() {
    return at(home().resolve("repository"));
  }

  /** Returns {@code $SANDBOX_HOME}, or else {@code .sandbox} in the user's home directory. */
  public static Path home() {
    String home = System.getenv("SANDBOX_HOME");
    return home == null || home.isEmpty()
        ? Paths.get(System.getProperty("user.home"), ".sandbox")
        : Paths.get(home).toAbsolutePath();
  }

  public Path directory() {
    return directory;
  }

  /**
   * Copies a jar into the store. Adding the same bytes again changes nothing.
   *
   * @throws RepositoryException if the jar is damaged, if the store has other bytes under its name
   *     and version, or if this is a plain directory
   */
  public Artifact add(Path jar) {
    return store.add(jar);
  }

  /**
   * Returns every artifact, by name and then by version.
   *
   * @param unreadable told of each file that is left out because it cannot be read
   */
  public List<Artifact> list(Consumer<RepositoryException> unreadable) {
    List<Artifact> all = store.exists() ? store.list(unreadable) : plain.list(unreadable);
    all.sort(Comparator.comparing(Artifact::name).thenComparing(Artifact::version));
    return all;
  }

  /**
   * Returns every version of one module, in no order.
   *
   * @param unreadable told of each file that cannot be read and might have been one of them
   */
  public List<Artifact> find(String moduleName, Consumer<RepositoryException> unreadable) {
    if (store.exists()) {
      return store.find(moduleName, unreadable);
    }
    List<Artifact> found = new ArrayList<>();
    for (Artifact artifact : plain.list(unreadable)) {
      if (artifact.name().equals(moduleName)) {
        found.add(artifact);
      }
    }
    return found;
  }

  /**
   * Finds {@code group:artifact:version[:type[:classifier]]} by the file name that Maven gives it.
   * A jar whose Maven metadata names another group does not match.
   */
  public Optional<Artifact> findCoordinates(
      String coordinates, Consumer<RepositoryException> unreadable) {
    List<String> parts = List.of(coordinates.split(":", -1));
    return list(unreadable).stream()
        .filter(artifact -> parts.size() >= 3 && artifact.hasCoordinates(parts))
        .findFirst();
  }

  /** Whether this is a managed store, and not a plain directory or nothing yet. */
  public boolean isStore() {
    return store.exists();
  }

  /** Whether the directory is there. */
  public boolean exists() {
    return Files.isDirectory(directory);
  }

  @Override
  public String toString() {
    return directory.toString();
  }
}
