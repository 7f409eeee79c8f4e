package dev.layersandbox.build;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The step that Maven runs on a module's classes. */
public final class ProcessClasses {
  private ProcessClasses() {}

  /**
   * Takes the directory of classes, a directory in which to keep the originals, and the names of
   * any classes to leave alone.
   */
  public static void main(String[] args) throws IOException {
    ClassDirectory directory = new ClassDirectory(Path.of(args[0]), Path.of(args[1]));
    List<String> leftAlone = List.of(args).subList(2, args.length);
    Map<String, byte[]> compiled = directory.readCompiled();
    Map<String, byte[]> processed = new TreeMap<>(compiled);
    compiled.forEach(
        (name, bytes) -> {
          if (!leftAlone.contains(name.replace('/', '.'))) {
            processed.putAll(LambdaHost.rewrite(bytes));
          }
        });
    processed.putAll(Preloads.generate(processed));
    directory.update(compiled, processed);
  }
}
