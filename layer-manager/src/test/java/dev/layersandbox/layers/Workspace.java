package dev.layersandbox.layers;

import dev.layersandbox.repository.Repository;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A directory and a manager for each test. The manager searches {@link #repo}, then another. */
abstract class Workspace {
  @TempDir Path dir;
  Path repo;
  Path laterRepo;
  LayerManager manager;

  @BeforeEach
  final void openManager() throws IOException {
    dir = dir.toRealPath();
    repo = dir.resolve("repo");
    laterRepo = dir.resolve("later");
    manager =
        LayerManager.builder()
            .repository(Repository.at(repo))
            .repository(Repository.at(laterRepo))
            .build();
  }

  @AfterEach
  final void closeManager() {
    manager.close();
  }

  static LayerSpec.Builder layer(String name) {
    return LayerSpec.named(name).policy(Policy.all());
  }

  final Layer deploy(LayerSpec.Builder spec) {
    return manager.deploy(spec.build());
  }

  static Module module(Layer layer, String name) {
    return layer.moduleLayer().findModule(name).orElseThrow();
  }

  /** Returns the module that a layer sees under a name, as {@code name@version in loader}. */
  static String seen(Layer layer, String name) {
    return layer
        .moduleLayer()
        .findModule(name)
        .map(m -> m.getDescriptor().toNameAndVersion() + " in " + m.getClassLoader().getName())
        .orElse("absent");
  }

  static String text(URL url) throws IOException {
    URLConnection connection = url.openConnection();
    connection.setUseCaches(false);
    return text(connection.getInputStream());
  }

  static String text(InputStream stream) throws IOException {
    try (stream) {
      return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  static List<String> texts(ClassLoader loader, String resource) throws IOException {
    List<String> texts = new ArrayList<>();
    for (URL url : Collections.list(loader.getResources(resource))) {
      texts.add(text(url));
    }
    return texts;
  }
}
