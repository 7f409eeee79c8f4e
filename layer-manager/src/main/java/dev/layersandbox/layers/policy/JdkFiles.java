package dev.layersandbox.layers.policy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Where the JDK's own files really are. Linux distributions link its settings into /etc. */
final class JdkFiles {
  static final Path HOME = RealPaths.follow(Paths.get(System.getProperty("java.home")));

  /** The home directory, and whatever a link in its {@code conf} or {@code lib} leads to. */
  static final List<Path> TREES = Callers.unchecked(JdkFiles::find);

  private JdkFiles() {}

  private static List<Path> find() {
    List<Path> trees = new ArrayList<>(List.of(HOME));
    for (String name : List.of("conf", "lib")) {
      Path folder = RealPaths.follow(HOME.resolve(name));
      trees.add(folder);
      try (Stream<Path> links =
          Files.find(folder, 5, (path, attributes) -> attributes.isSymbolicLink())) {
        links.map(RealPaths::follow).filter(real -> !real.startsWith(HOME)).forEach(trees::add);
      } catch (IOException | UncheckedIOException absent) {
        // A trimmed runtime may have no such folder.
      }
    }
    return trees;
  }
}
