package dev.layersandbox.benchmarks.launch;

import dev.layersandbox.fixtures.RealJars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts jobs with the other module launchers, each in its cheapest arrangement and no policy. */
final class Peers {
  private static final String JBOSS_MODULES = "org.jboss.modules:jboss-modules:2.3.0";
  private static final String LAYRRY = "org.moditect.layrry:layrry-launcher:jar:all:1.0.0.Alpha1";

  private Peers() {}

  /** One module holds all the jars, and depends on only the JDK modules that they use. */
  static Launch jbossModules(Job job, Path own) throws IOException {
    Path modules = own.resolve("modules");
    Path module = Files.createDirectories(modules.resolve("app/main"));
    StringBuilder resources = new StringBuilder();
    for (Path jar : job.jars) {
      Files.copy(jar, module.resolve(jar.getFileName()));
      resources.append("<resource-root path=\"%s\"/>".formatted(jar.getFileName()));
    }
    StringBuilder dependencies = new StringBuilder();
    job.jdkModules.forEach(name -> dependencies.append("<module name=\"%s\"/>".formatted(name)));
    Files.writeString(
        module.resolve("module.xml"),
        """
        <module xmlns="urn:jboss:module:1.9" name="app">
          <main-class name="%s"/>
          <resources>%s</resources>
          <dependencies>%s</dependencies>
        </module>
        """
            .formatted(job.mainClass, resources, dependencies));
    Path launcher = RealJars.only(JBOSS_MODULES);
    return Launch.of(
        job, own, PlainJava.JAVA, "-jar", launcher, "-mp", modules, "app", job.arguments);
  }

  /** One layer holds all the jars, from a flat local repository, with remote resolution off. */
  static Launch layrry(Job job, Path own) throws IOException {
    Path repository = Files.createDirectory(own.resolve("repository"));
    List<String> coordinates = new ArrayList<>();
    for (Path jar : job.jars) {
      // A flat repository reads coordinates from file names, as the JDK does automatic modules'.
      String name = PlainJava.moduleName(jar);
      Files.copy(jar, repository.resolve(name + "-1.0.jar"));
      coordinates.add("\"job:" + name + ":1.0\"");
    }
    Path configuration =
        Files.writeString(
            own.resolve("layers.yml"),
            """
            resolve:
              remote: false
              workOffline: true
              useMavenCentral: false
              localRepositories:
                jars:
                  layout: flat
                  path: repository
            layers:
              app:
                modules: %s
            main:
              module: %s
              class: %s
            """
                .formatted(coordinates, PlainJava.moduleName(job.jars.get(0)), job.mainClass));
    // Each run leaves a directory among the temp files.
    String temp = "-Djava.io.tmpdir=" + Files.createDirectory(own.resolve("tmp"));
    return Launch.of(
        job,
        own,
        PlainJava.JAVA,
        temp,
        "-jar",
        RealJars.only(LAYRRY),
        "--layers-config",
        configuration,
        job.arguments);
  }
}
