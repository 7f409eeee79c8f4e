package com.x.cases;

/** The class whose life {@link Lifecycle} follows. */
public class Subject {
  static {
    System.out.println("  the static block runs");
  }

  public static int answer() {
    return 42;
  }

  public static void useMissingClass() {
    new Missing();
  }

  static class Missing {}
}
