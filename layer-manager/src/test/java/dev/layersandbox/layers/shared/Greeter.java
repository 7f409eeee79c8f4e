package dev.layersandbox.layers.shared;

/** The host's API, in a package of its own because sharing goes by package. */
public interface Greeter {
  String greet(String name);
}
