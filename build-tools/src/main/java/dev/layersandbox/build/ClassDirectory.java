package dev.layersandbox.build;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A directory that the compiler and this tool both write to. The originals of rewritten classes are
 * kept aside, so the result is the same whichever classes were compiled since the last run.
 */
final class ClassDirectory {
  private static final String SUFFIX = ".class";

  private final Path classes;
  private final Path originals;

  ClassDirectory(Path classes, Path originals) {
    this.classes = classes;
    this.originals = originals;
  }

  /** Returns the classes as the compiler wrote them, by name. */
  Map<String, byte[]> readCompiled() throws IOException {
    Map<String, byte[]> compiled = new TreeMap<>();
    for (String name : names()) {
      if (!name.contains(LambdaClass.INFIX) && !name.endsWith(Preloads.SUFFIX)) {
        byte[] bytes = Files.readAllBytes(file(classes, name));
        compiled.put(name, isRewritten(name, bytes) ? original(name) : bytes);
      }
    }
    return compiled;
  }

  /** Leaves exactly the processed classes in the directory. */
  void update(Map<String, byte[]> compiled, Map<String, byte[]> processed) throws IOException {
    for (Map.Entry<String, byte[]> each : processed.entrySet()) {
      byte[] original = compiled.get(each.getKey());
      if (original != null && !Arrays.equals(original, each.getValue())) {
        writeIfChanged(file(originals, each.getKey()), original);
      }
      writeIfChanged(file(classes, each.getKey()), each.getValue());
    }
    for (String name : names()) {
      if (!processed.containsKey(name)) {
        Files.delete(file(classes, name));
      }
    }
  }

  private static boolean isRewritten(String name, byte[] bytes) {
    return ClassFiles.classesUsedBy(bytes).stream()
        .anyMatch(used -> used.startsWith(name + LambdaClass.INFIX));
  }

  private byte[] original(String name) throws IOException {
    Path file = file(originals, name);
    if (!Files.exists(file)) {
      throw new IOException(file + " is missing: run mvn clean");
    }
    return Files.readAllBytes(file);
  }

  private List<String> names() throws IOException {
    try (Stream<Path> files = Files.walk(classes)) {
      return files
          .map(file -> classes.relativize(file).toString().replace(File.separatorChar, '/'))
          .filter(path -> path.endsWith(SUFFIX))
          .map(path -> path.substring(0, path.length() - SUFFIX.length()))
          .toList();
    }
  }

  /** A newer file would make Maven compile every module that depends on this one. */
  private static void writeIfChanged(Path file, byte[] bytes) throws IOException {
    if (!Files.exists(file) || !Arrays.equals(Files.readAllBytes(file), bytes)) {
      Files.createDirectories(file.getParent());
      Files.write(file, bytes);
    }
  }

  private static Path file(Path root, String name) {
    return root.resolve(name + SUFFIX);
  }
}
