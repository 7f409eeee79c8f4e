package com.x.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.layersandbox.repository.ArtifactSource;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles the directory {@code NAME} of {@code SCHEME:///NAME} into a jar, in memory. */
public final class CompilingSource implements ArtifactSource {
  private final Path root;
  // An annotation processor would run with the host's rights.
  private final List<String> options = new ArrayList<>(List.of("-proc:none"));

  /** The options are javac's, such as the class path of the host's API. */
  public CompilingSource(Path root, List<String> options) {
    this.root = root;
    this.options.addAll(options);
  }

  @Override
  public InputStream open(URI uri) throws IOException {
    Path directory = root.resolve(Names.of(uri));
    List<File> sources = new ArrayList<>();
    Map<String, ByteArrayOutputStream> entries = new TreeMap<>();
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(Files::isRegularFile).toArray(Path[]::new)) {
        String name = directory.relativize(file).toString().replace(File.separatorChar, '/');
        if (name.endsWith(".java")) {
          sources.add(file.toFile());
        } else {
          Files.copy(file, newEntry(entries, name));
        }
      }
    }
    compile(sources, entries);
    ByteArrayOutputStream jar = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(jar)) {
      for (Map.Entry<String, ByteArrayOutputStream> entry : entries.entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey()));
        entry.getValue().writeTo(out);
      }
    }
    return new ByteArrayInputStream(jar.toByteArray());
  }

  private void compile(List<File> sources, Map<String, ByteArrayOutputStream> entries)
      throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    if (javac == null) {
      throw new IOException("this Java runtime has no compiler");
    }
    StringWriter messages = new StringWriter();
    try (StandardJavaFileManager disk = javac.getStandardFileManager(null, null, UTF_8)) {
      Iterable<? extends JavaFileObject> units = disk.getJavaFileObjectsFromFiles(sources);
      if (!javac.getTask(messages, writingTo(entries, disk), null, options, null, units).call()) {
        throw new IOException("it does not compile\n" + messages.toString().trim());
      }
    }
  }

  private static JavaFileManager writingTo(
      Map<String, ByteArrayOutputStream> entries, JavaFileManager disk) {
    return new ForwardingJavaFileManager<JavaFileManager>(disk) {
      @Override
      public JavaFileObject getJavaFileForOutput(
          Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
        String name = className.replace('.', '/') + kind.extension;
        return new SimpleJavaFileObject(URI.create("memory:///" + name), kind) {
          @Override
          public OutputStream openOutputStream() {
            return newEntry(entries, name);
          }
        };
      }
    };
  }

  private static OutputStream newEntry(Map<String, ByteArrayOutputStream> entries, String name) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    entries.put(name, bytes);
    return bytes;
  }
}
