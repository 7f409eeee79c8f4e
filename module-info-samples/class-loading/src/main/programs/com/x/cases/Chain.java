package com.x.cases;

import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Case 1: a class's loader and its parents, each with its search path. */
public class Chain {
  public static void main(String[] args) throws IOException {
    ClassLoader loader = Chain.class.getClassLoader();
    for (; loader != null; loader = loader.getParent()) {
      System.out.println(Names.of(loader) + " " + searchPath(loader));
    }
    System.out.println(Names.of(loader));
  }

  /** A loader has no method for this, so look where it finds a folder that all samples have. */
  private static List<String> searchPath(ClassLoader loader) throws IOException {
    List<String> own = holders(loader);
    if (loader.getParent() != null) {
      own.removeAll(holders(loader.getParent()));
    }
    return own;
  }

  private static List<String> holders(ClassLoader loader) throws IOException {
    List<String> names = new ArrayList<>();
    for (URL url : Collections.list(loader.getResources("com/x/"))) {
      names.add(Names.ofHolder(url, "com/x/"));
    }
    return names;
  }
}
