package com.x.cases;

/** Case 10: the order in which a base and a derived class are set up. */
public class Order {
  static class Base {
    static int shared = say("base static field");
    int own = say("base field");

    static {
      say("base static block");
    }

    {
      say("base block");
    }

    Base() {
      say("base constructor");
    }
  }

  static class Derived extends Base {
    static int shared = say("derived static field");
    int own = say("derived field");

    static {
      say("derived static block");
    }

    {
      say("derived block");
    }

    Derived() {
      say("derived constructor");
    }
  }

  public static void main(String[] args) {
    new Derived();
  }

  static int say(String step) {
    System.out.println(step);
    return 0;
  }
}
