package com.x.server;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import com.x.http.Plugin;
import dev.layersandbox.layers.LayerException;
import dev.layersandbox.layers.LayerManager;
import dev.layersandbox.layers.LayerSpec;
import dev.layersandbox.layers.Policy;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Keeps one layer for each jar in a directory. */
final class PluginDirectory {
  private static final String JAR = ".jar";

  private final Path jars;
  private final Path data;
  private final LayerManager manager;
  private final Router router;
  private final WatchService watcher;

  PluginDirectory(Path site, LayerManager manager, Router router) throws IOException {
    this.jars = Files.createDirectories(site.resolve("plugins"));
    this.data = site.resolve("data");
    this.manager = manager;
    this.router = router;
    this.watcher = jars.getFileSystem().newWatchService();
    jars.register(watcher, ENTRY_CREATE, ENTRY_MODIFY, ENTRY_DELETE);
  }

  void scan() throws IOException {
    Set<String> files = new TreeSet<>();
    manager.layers().forEach(layer -> files.add(layer.name() + JAR));
    try (DirectoryStream<Path> all = Files.newDirectoryStream(jars)) {
      all.forEach(file -> files.add(file.getFileName().toString()));
    }
    files.forEach(this::update);
  }

  /** Follows changes for as long as the directory exists. */
  void watch() throws IOException, InterruptedException {
    WatchKey key;
    do {
      key = watcher.take();
      Set<String> files = new TreeSet<>();
      for (WatchEvent<?> event : key.pollEvents()) {
        if (event.context() instanceof Path file) {
          files.add(file.toString());
        } else {
          scan(); // Events were lost.
        }
      }
      files.forEach(this::update);
    } while (key.reset());
  }

  private void update(String file) {
    if (!file.matches("\\w[\\w.-]*\\" + JAR)) {
      return;
    }
    String name = file.substring(0, file.length() - JAR.length());
    boolean exists = Files.exists(jars.resolve(file));
    boolean deployed = manager.layer(name).isPresent();
    try {
      if (exists && deployed) {
        // The router's reference follows. If this throws, the old version keeps serving.
        manager.replace(spec(name));
      } else if (exists) {
        deploy(name);
      } else if (deployed) {
        router.remove(name);
        manager.undeploy(name);
      }
    } catch (LayerException e) {
      // A half-copied jar ends here too, and is tried again when the rest arrives.
      System.out.println("refused " + file + ": " + e.getMessage());
    }
  }

  private void deploy(String name) {
    manager.deploy(spec(name));
    try {
      router.add(name, manager.service(name, Plugin.class));
    } catch (LayerException noWorkingProvider) {
      manager.undeploy(name);
      throw noWorkingProvider;
    }
  }

  /** A plugin may read its own data directory, and do nothing else. */
  private LayerSpec spec(String name) {
    String ownData = data.resolve(name).toString();
    return LayerSpec.named(name)
        .modules(jars.resolve(name + JAR).toString())
        .properties(Map.of("plugin.data", ownData))
        .policy(Policy.builder().read(ownData).build())
        .build();
  }
}
