package com.x.cases;

/** Case 3: asks for a class, for the same class again, and for one that nobody has. */
public class Steps {
  public static void main(String[] args) throws ClassNotFoundException {
    ClassLoader loader = Steps.class.getClassLoader();
    loader.loadClass("com.x.lib.Library");
    loader.loadClass("com.x.lib.Library");
    try {
      loader.loadClass("com.x.lib.Absent");
    } catch (ClassNotFoundException e) {
      System.out.println(e);
    }
  }
}
