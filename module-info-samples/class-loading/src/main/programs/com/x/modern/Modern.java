package com.x.modern;

import com.x.lib.Library;

/** Needs version 2 of the library. */
public class Modern {
  public static Object library() {
    return new Library();
  }

  public static String useNewFeature() {
    return new Library().newFeature();
  }
}
