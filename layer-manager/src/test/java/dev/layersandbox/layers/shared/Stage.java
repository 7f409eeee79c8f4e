package dev.layersandbox.layers.shared;

import java.util.function.Consumer;

/** Where test plugins report their steps, so that a test can watch, delay or fail each one. */
public final class Stage {
  public static volatile Consumer<String> director = step -> {};

  private Stage() {}
}
