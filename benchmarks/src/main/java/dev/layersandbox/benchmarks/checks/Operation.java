package dev.layersandbox.benchmarks.checks;

import org.jspecify.annotations.Nullable;

/** What the guest does over and over, as a statement in {@link Guest}'s code. */
enum Operation {
  REAL_PATH(false, null, "result = file.toRealPath();"),
  REAL_PATH_OF_MISSING(
      false,
      null,
      """
      try {
        result = missing.toRealPath();
      } catch (NoSuchFileException expected) {
        result = expected;
      }
      """),
  OPEN(true, REAL_PATH, "new FileInputStream(name).close();"),
  EXISTS(true, REAL_PATH, "expect(Files.exists(file));"),
  MISSING(true, REAL_PATH_OF_MISSING, "expect(!Files.exists(missing));"),
  SEND(true, null, "sender.send(datagram.clear(), receiver);"),
  PROPERTY(true, null, "expect(System.getProperty(\"checks.granted\") != null);"),
  VARIABLE(true, null, "expect(System.getenv(\"CHECKS_GRANTED\") != null);"),
  REFLECT(true, null, "secret.setAccessible(true);"),
  LOADER(false, null, "result = new ClassLoader(null) {};"),
  POOL(false, null, "pool.execute(task); if (last) pool.submit(task).get();"),
  STAGES(
      false,
      null,
      """
      CompletableFuture<String> first = new CompletableFuture<>();
      result = first.thenApply(String::trim).thenApply(String::length);
      first.complete(name);
      """);

  /** Whether this is an operation that a policy grants, and so has targets. */
  final boolean isGranted;

  /** The real-path resolution that judging this takes, if any. */
  final @Nullable Operation resolution;

  final String statements;

  Operation(boolean isGranted, @Nullable Operation resolution, String statements) {
    this.isGranted = isGranted;
    this.resolution = resolution;
    this.statements = statements;
  }

  boolean isResolution() {
    return this == REAL_PATH || this == REAL_PATH_OF_MISSING;
  }
}
