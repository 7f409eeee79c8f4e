package dev.layersandbox.benchmarks;

import java.net.URISyntaxException;
import java.nio.file.Path;

/** Where the build left what is measured, and the JDK that it is measured on. */
public final class Installation {
  private Installation() {}

  /** Returns this jar, whose manifest puts its libraries on the class path. */
  public static Path benchmarksJar() {
    try {
      return Path.of(
          Installation.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  public static Path agentJar() {
    return benchmarksJar().resolveSibling("lib/sandbox-agent.jar");
  }

  /** Returns the distribution's {@code bin/sandbox}. */
  public static Path launcher() {
    return benchmarksJar()
        .resolveSibling("../../sandbox-cli/target/sandbox/bin/sandbox")
        .normalize();
  }

  public static Path jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name);
  }
}
