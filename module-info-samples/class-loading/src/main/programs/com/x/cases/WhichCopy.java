package com.x.cases;

import com.x.lib.Library;
import java.io.IOException;
import java.net.URL;
import java.util.Collections;

/** Case 2: one class in both the extension directory and the class path. */
public class WhichCopy {
  public static void main(String[] args) throws IOException {
    System.out.println(new Library() + ", defined by " + Names.of(Library.class.getClassLoader()));
    String file = "com/x/lib/Library.class";
    for (URL copy : Collections.list(WhichCopy.class.getClassLoader().getResources(file))) {
      System.out.println("a copy is in " + Names.ofHolder(copy, file));
    }
  }
}
