package dev.layersandbox.benchmarks.soak;

import dev.layersandbox.layers.Layer;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Timer;
import java.util.function.Consumer;

/** A careless host, which shows that every gauge can fail. */
final class Leak implements Consumer<Layer> {
  private static final int BALLAST_BYTES = 64 * 1024;

  private final List<Object> kept = new ArrayList<>();

  @Override
  public void accept(Layer layer) {
    kept.add(layer.classLoader());
    kept.add(new byte[BALLAST_BYTES]);
    kept.add(new Timer(true));
    try {
      kept.add(new FileOutputStream(Files.createTempFile("leak", null).toFile()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
