package com.x.cases;

import com.x.legacy.Legacy;
import com.x.lib.Library;

/** Case 5: the same bytes in two loaders. It ends with a {@code ClassCastException}. */
public class Twins {
  public static void main(String[] args) {
    Object theirs = Legacy.library();
    System.out.println("same name: " + theirs.getClass().getName().equals(Library.class.getName()));
    System.out.println("same class: " + (theirs.getClass() == Library.class));
    System.out.println("instanceof: " + (theirs instanceof Library));
    Library ours = (Library) theirs;
    System.out.println("cast: " + ours);
  }
}
