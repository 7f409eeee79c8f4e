package com.x.cases;

import com.x.legacy.Legacy;
import com.x.modern.Modern;

/** Case 6: two users, each of which wants its own version of one class. */
public class TwoVersions {
  public static void main(String[] args) {
    System.out.println("Legacy has " + Legacy.library());
    System.out.println("Modern has " + Modern.library());
    try {
      System.out.println(Modern.useNewFeature());
    } catch (NoSuchMethodError e) {
      System.out.println("the new feature throws NoSuchMethodError");
    }
  }
}
