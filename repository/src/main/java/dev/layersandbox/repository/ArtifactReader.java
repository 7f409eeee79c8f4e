package dev.layersandbox.repository;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.module.InvalidModuleDescriptorException;
import java.lang.module.ModuleDescriptor;
import java.nio.ByteBuffer;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.StringTokenizer;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Reads the facts of an {@link Artifact} from disk. */
final class ArtifactReader {
  private static final String DESCRIPTOR = "module-info.class";
  private static final int MAX_METADATA_BYTES = 16 << 20;
  private static final int CLASS_VERSION_OF_RELEASE_0 = 44;

  private ArtifactReader() {}

  static Artifact read(Path given, boolean asModule) {
    Path path = given.toAbsolutePath();
    if (!Files.exists(path)) {
      throw new RepositoryException(path + " does not exist");
    }
    try {
      if (Files.isDirectory(path)) {
        return readDirectory(path, asModule);
      }
      if (!Files.isRegularFile(path)) {
        throw new RepositoryException(path + " is neither a jar nor a directory");
      }
      try (JarFile jar = new JarFile(path.toFile(), false, ZipFile.OPEN_READ)) {
        return readJar(path, jar, asModule);
      }
    } catch (ZipException | IllegalArgumentException e) {
      throw new RepositoryException(
          path + " is damaged or is not a jar (" + e.getMessage() + ")", e);
    } catch (IOException | UncheckedIOException e) {
      throw new RepositoryException(path + " cannot be read (" + e.getMessage() + ")", e);
    }
  }

  private static Artifact readDirectory(Path path, boolean asModule) throws IOException {
    Contents contents = new Contents(false);
    ModuleDescriptor descriptor = null;
    if (asModule && Files.isRegularFile(path.resolve(DESCRIPTOR))) {
      try (Stream<Path> files = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
        files
            .filter(Files::isRegularFile)
            .forEach(
                f -> contents.add(path.relativize(f).toString().replace(File.separatorChar, '/')));
      }
      descriptor = descriptor(path, Files.newInputStream(path.resolve(DESCRIPTOR)), contents);
    }
    return artifact(path, true, descriptor, new Attributes(), contents);
  }

  static Artifact readJar(Path path, JarFile jar, boolean asModule) throws IOException {
    Manifest manifest = jar.getManifest();
    Attributes attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
    Contents contents = new Contents(Boolean.parseBoolean(attributes.getValue("Multi-Release")));
    for (Enumeration<JarEntry> entries = jar.entries(); entries.hasMoreElements(); ) {
      contents.add(entries.nextElement().getName());
    }
    ModuleDescriptor descriptor = null;
    if (asModule) {
      JarEntry entry = descriptorEntry(jar, contents);
      if (entry != null) {
        descriptor = descriptor(path, jar.getInputStream(entry), contents);
      }
      for (String service : contents.serviceNames) {
        InputStream file = jar.getInputStream(jar.getEntry(Contents.SERVICES + service));
        contents.services.put(service, providers(new String(metadata(file), UTF_8)));
      }
    }
    return artifact(path, false, descriptor, attributes, contents);
  }

  private static @Nullable JarEntry descriptorEntry(JarFile jar, Contents contents) {
    for (int release : contents.releases.descendingSet()) {
      JarEntry entry = jar.getJarEntry(Contents.VERSIONS + release + "/" + DESCRIPTOR);
      if (entry != null) {
        return entry;
      }
    }
    return jar.getJarEntry(DESCRIPTOR);
  }

  private static ModuleDescriptor descriptor(Path path, InputStream in, Contents contents)
      throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(metadata(in));
    if (bytes.limit() >= 8 && bytes.getInt(0) == 0xCAFEBABE) {
      int release = bytes.getChar(6) - CLASS_VERSION_OF_RELEASE_0;
      if (release > Contents.RUNNING_RELEASE) {
        throw new RepositoryException(
            String.format(
                "%s was compiled for Java %s, but this is Java %s"
                    + "\n  fix  set JAVA_HOME to JDK %2$s or later, or compile with --release %3$s",
                path, release, Contents.RUNNING_RELEASE));
      }
    }
    try {
      return Descriptors.read(bytes.array(), contents);
    } catch (InvalidModuleDescriptorException e) {
      throw new RepositoryException(
          path + " has a damaged " + DESCRIPTOR + " (" + e.getMessage() + ")", e);
    }
  }

  /** The limit keeps a small jar from inflating into the whole heap. */
  private static byte[] metadata(InputStream stream) throws IOException {
    try (InputStream in = stream) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      byte[] buffer = new byte[4096];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        bytes.write(buffer, 0, count);
        if (bytes.size() > MAX_METADATA_BYTES) {
          throw new IOException("its descriptor or a service file is over the limit of 16 MB");
        }
      }
      return bytes.toByteArray();
    }
  }

  private static List<String> providers(String serviceFile) {
    List<String> providers = new ArrayList<>();
    for (StringTokenizer lines = new StringTokenizer(serviceFile, "\r\n");
        lines.hasMoreTokens(); ) {
      String provider = lines.nextToken().split("#", 2)[0].trim();
      if (!provider.isEmpty()) {
        providers.add(provider);
      }
    }
    return List.of(providers.toArray(new String[0]));
  }

  private static Artifact artifact(
      Path path,
      boolean directory,
      @Nullable ModuleDescriptor descriptor,
      Attributes manifest,
      Contents contents) {
    String fileName = String.valueOf(path.getFileName());
    String name =
        descriptor != null ? descriptor.name() : manifest.getValue("Automatic-Module-Name");
    if (name == null) {
      name = ModuleNames.nameOfFile(fileName);
    } else if (descriptor == null && !ModuleNames.isLegal(name)) {
      name = ModuleNames.legalized(name);
    }
    String version = descriptor == null ? "" : descriptor.rawVersion().orElse("");
    if (version.isEmpty()) {
      version = ModuleNames.versionOfFile(fileName);
    }
    String manifestVersion = manifest.getValue(Attributes.Name.IMPLEMENTATION_VERSION);
    if (version.isEmpty() && manifestVersion != null) {
      version = manifestVersion.trim().split(" ", 2)[0];
    }
    return new Artifact(
        path,
        directory,
        name,
        Version.of(version),
        descriptor,
        manifest,
        contents,
        Provenance.NONE);
  }
}
