package com.x.cases;

/** Case 9: a static field has its default value until its initialiser has run. */
public class Prepared {
  static {
    System.out.println("before its initialiser: " + Prepared.value);
  }

  static int value = 1;

  public static void main(String[] args) {
    System.out.println("after: " + value);
  }
}
