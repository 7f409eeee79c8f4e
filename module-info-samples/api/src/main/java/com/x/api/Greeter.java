package com.x.api;

/** A service that plugins provide. */
public interface Greeter {
  /** Returns a greeting for {@code name}. */
  String greet(String name);
}
