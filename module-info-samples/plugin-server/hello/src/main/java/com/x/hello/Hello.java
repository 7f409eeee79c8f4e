package com.x.hello;

import com.x.http.Plugin;
import com.x.http.Reply;

/** Greets whoever the path names. */
public final class Hello implements Plugin {
  @Override
  public Reply get(String path) {
    return new Reply(200, "Hello, " + (path.isEmpty() ? "world" : path) + "!\n");
  }
}
