package com.x;

import com.x.api.Greeter;

/** The greeter that the application brings itself. */
public final class PlainGreeter implements Greeter {
  @Override
  public String greet(String name) {
    return "Hello, " + name + "!";
  }
}
