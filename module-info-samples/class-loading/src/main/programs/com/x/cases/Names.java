package com.x.cases;

import java.io.File;
import java.net.URL;

/** Short names that are the same in every run. */
final class Names {
  private Names() {}

  static String of(ClassLoader loader) {
    return loader == null ? "null (bootstrap)" : loader.toString().replaceAll("^.*\\$|@.*$", "");
  }

  /** Returns the file name of the jar or the directory in which a resource was found. */
  static String ofHolder(URL url, String resource) {
    String path = url.getPath();
    return new File(path.substring(0, path.length() - resource.length()).replace("!/", ""))
        .getName();
  }
}
