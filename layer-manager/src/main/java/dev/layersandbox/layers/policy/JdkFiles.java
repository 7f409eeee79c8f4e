package dev.layersandbox.layers.policy;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** Where the JDK's own files really are. Linux distributions link its settings into /etc. */
final class JdkFiles {
  static final Path HOME = RealPaths.follow(Paths.get(System.getProperty("java.home")));

  /** The home directory, and whatever a link in its {@code conf} or {@code lib} leads to. */
  static final List<Path> TREES = Callers.unchecked(JdkFiles::find);

  private static final int DEPTH = 5;

  private JdkFiles() {}

  private static List<Path> find() {
    List<Path> trees = new ArrayList<>(List.of(HOME));
    for (String name : List.of("conf", "lib")) {
      Path folder = RealPaths.follow(HOME.resolve(name));
      trees.add(folder);
      addLinksOut(folder, DEPTH, trees);
    }
    return trees;
  }

  /** Not {@code Files.find}, which costs a launch twice as much. */
  private static void addLinksOut(Path folder, int depth, List<Path> trees) {
    String[] names = depth == 0 ? null : folder.toFile().list();
    for (String name : names == null ? new String[0] : names) {
      Path child = FileChecks.toPath(folder + File.separator + name);
      if (child != null && Files.isSymbolicLink(child)) {
        Path real = RealPaths.follow(child);
        if (!real.startsWith(HOME)) {
          trees.add(real);
        }
      } else if (child != null) {
        addLinksOut(child, depth - 1, trees);
      }
    }
  }
}
