package com.x.legacy;

import com.x.lib.Library;

/** Works with version 1 of the library. */
public class Legacy {
  public static Object library() {
    return new Library();
  }
}
