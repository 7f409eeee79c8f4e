package com.x.hosts;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/** Where the hosts find the samples. They are run from the root of the checkout. */
final class Places {
  static final Path SOURCES = Paths.get("module-info-samples/class-loading/src/main");
  static final Path BUILT = Paths.get("module-info-samples/class-loading/target");

  private Places() {}

  /** Returns a new directory, which {@code mvn clean} removes. */
  static Path scratch() throws IOException {
    return Files.createTempDirectory(BUILT, "scratch");
  }
}
