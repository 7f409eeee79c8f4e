package com.x.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.x.sources.CompilingSource;
import dev.layersandbox.layers.Layer;
import dev.layersandbox.layers.LayerManager;
import dev.layersandbox.layers.LayerSpec;
import dev.layersandbox.layers.Policy;
import dev.layersandbox.layers.Replacement;
import dev.layersandbox.layers.Retirement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Case 15: a page is recompiled into a throwaway child of an application that keeps running. */
public final class PageSwap {
  private static final String APP = Places.BUILT.resolve("shared.jar").toString();
  private static final LayerSpec PAGE =
      LayerSpec.named("page").parents("app").classpath("src:///page").policy(Policy.all()).build();

  private PageSwap() {}

  public static void main(String[] args) throws Exception {
    Path root = Places.scratch();
    Path source = Files.createDirectory(root.resolve("page")).resolve("Page.java");
    try (LayerManager manager =
        LayerManager.builder()
            .source("src", new CompilingSource(root, List.of("-cp", APP)))
            .build()) {
      manager.deploy(LayerSpec.named("app").classpath(APP).policy(Policy.all()).build());
      write(source, "Hello");
      Layer first = manager.deploy(PAGE);
      render(first);
      render(first);

      write(source, "Good morning");
      Replacement replacement = manager.replace(PAGE);
      render(replacement.layer());
      Retirement old = replacement.retirement();
      System.out.println("the old Page is unloaded: " + old.awaitUnloaded(Duration.ofSeconds(30)));
    }
  }

  private static void write(Path source, String greeting) throws IOException {
    String text =
        "public class Page { public String toString() { return \""
            + greeting
            + ", visitor \" + com.x.shared.Visits.next(); } }";
    Files.write(source, text.getBytes(UTF_8));
  }

  private static void render(Layer page) throws ReflectiveOperationException {
    System.out.println(page.classLoader().loadClass("Page").getConstructor().newInstance());
  }
}
