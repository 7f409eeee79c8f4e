package dev.layersandbox.cli;

import dev.layersandbox.fixtures.JarBuilder;
import dev.layersandbox.fixtures.RealJars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Packs a program as Spring Boot does, around one of its real loaders. */
final class BootJar {
  static final String LOADER = "org.springframework.boot:spring-boot-loader:3.5.6";

  /** The loader of Boot 3.1 and earlier, which spells its URLs differently. */
  static final String CLASSIC_LOADER = "org.springframework.boot:spring-boot-loader-classic:3.5.6";

  private BootJar() {}

  static Path write(
      Path target, String loader, String main, Map<String, byte[]> classes, List<Path> libraries)
      throws IOException {
    JarBuilder jar =
        JarBuilder.of()
            .manifest("Main-Class", "org.springframework.boot.loader.launch.JarLauncher")
            .manifest("Start-Class", main);
    try (ZipFile zip = new ZipFile(RealJars.only(loader).toFile())) {
      for (ZipEntry entry : zip.stream().toList()) {
        if (entry.getName().matches("(org|META-INF/services)/.*[^/]")) {
          jar.file(entry.getName(), zip.getInputStream(entry).readAllBytes());
        }
      }
    }
    classes.forEach((name, content) -> jar.file("BOOT-INF/classes/" + name, content));
    for (Path library : libraries) {
      jar.file("BOOT-INF/lib/" + library.getFileName(), Files.readAllBytes(library));
    }
    return uncompress(jar.writeTo(target.resolveSibling("compressed.jar")), target);
  }

  /** Boot reads nested jars in place. */
  private static Path uncompress(Path source, Path target) throws IOException {
    try (ZipFile zip = new ZipFile(source.toFile());
        ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(target))) {
      for (ZipEntry entry : zip.stream().toList()) {
        ZipEntry stored = new ZipEntry(entry.getName());
        stored.setMethod(ZipEntry.STORED);
        stored.setSize(entry.getSize());
        stored.setCrc(entry.getCrc());
        out.putNextEntry(stored);
        zip.getInputStream(entry).transferTo(out);
      }
    }
    return target;
  }
}
