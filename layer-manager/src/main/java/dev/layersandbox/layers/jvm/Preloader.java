package dev.layersandbox.layers.jvm;

/**
 * Initialises a class of the sandbox and all of the sandbox that it refers to, short of the classes
 * that use ASM. A hook must not be the first to need a class: loading it may open a file, which
 * runs the same hook again.
 */
public final class Preloader {
  private Preloader() {}

  /**
   * Takes a class literal, from which {@code build-tools} generates the class that does the work.
   */
  public static void load(Class<?> root) {
    try {
      Class.forName(root.getName().concat("$$Preload"));
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("The sandbox is incomplete: build it with Maven", e);
    }
  }
}
