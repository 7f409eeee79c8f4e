package com.x.cases;

import java.util.Arrays;

/** Case 4: a jar brings its own {@code java.lang.String}. */
public class OwnString {
  public static void main(String[] args) throws ClassNotFoundException {
    Class<?> string = OwnString.class.getClassLoader().loadClass("java.lang.String");
    boolean impostor =
        Arrays.stream(string.getMethods()).anyMatch(method -> method.getName().equals("impostor"));
    System.out.println(
        (impostor ? "the jar's" : "the JDK's")
            + " String, defined by "
            + Names.of(string.getClassLoader()));
  }
}
