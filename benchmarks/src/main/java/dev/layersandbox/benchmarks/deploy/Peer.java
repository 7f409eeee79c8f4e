package dev.layersandbox.benchmarks.deploy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The hosts that are compared. Each has a JVM of its own, with only its own libraries added. */
public enum Peer {
  SANDBOX("sandbox"),
  LAYER("the JDK's layer loader"),
  URL("URLClassLoader"),
  JBOSS("JBoss Modules 2.3.0", "org.jboss.modules:jboss-modules:2.3.0"),
  LAYRRY("Layrry 1.0.0.Alpha1", "org.moditect.layrry:layrry-core:1.0.0.Alpha1"),
  PF4J("PF4J 3.16.1", "org.pf4j:pf4j:3.16.1", "org.slf4j:slf4j-nop:2.0.17");

  final String title;

  @SuppressWarnings("ImmutableEnumChecker")
  final List<String> libraries;

  Peer(String title, String... libraries) {
    this.title = title;
    this.libraries = List.of(libraries);
  }

  PluginHost start(Path work) throws IOException {
    return switch (this) {
      case SANDBOX -> new SandboxHost(work);
      case LAYER -> new JdkLayerHost();
      case URL -> new UrlLoaderHost();
      case JBOSS -> new JBossHost();
      case LAYRRY -> new LayrryHost();
      case PF4J -> new Pf4jHost(work);
    };
  }
}
