package com.x.cases;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Case 8: what initialises a class. Each class is initialised once, so each try has its own. */
public class Triggers {
  private static final List<String> INITIALISED = new ArrayList<>();

  static {
    INITIALISED.add("Triggers");
  }

  static class Created {
    static {
      INITIALISED.add("Created");
    }
  }

  static class Called {
    static {
      INITIALISED.add("Called");
    }

    static int method() {
      return 1;
    }
  }

  static class Read {
    static int field = 1;

    static {
      INITIALISED.add("Read");
    }
  }

  static class Named {
    static {
      INITIALISED.add("Named");
    }
  }

  static class Base {
    static {
      INITIALISED.add("Base");
    }
  }

  static class Derived extends Base {
    static {
      INITIALISED.add("Derived");
    }
  }

  static class Untouched {
    static final int CONSTANT = 1;

    static {
      INITIALISED.add("Untouched");
    }
  }

  public static void main(String[] args) throws Exception {
    ClassLoader loader = Triggers.class.getClassLoader();
    show("being the main class", () -> null);
    show("new", () -> new Created());
    show("a static call", () -> Called.method());
    show("a static field", () -> Read.field);
    show("Class.forName", () -> Class.forName("com.x.cases.Triggers$Named"));
    show("new of a subclass", () -> new Derived());
    show("loadClass", () -> loader.loadClass("com.x.cases.Triggers$Untouched"));
    show("a constant", () -> Untouched.CONSTANT);
    show("a class literal", () -> Untouched.class);
    show("an array of it", () -> new Untouched[1]);
  }

  private static void show(String action, Callable<?> code) throws Exception {
    code.call();
    System.out.printf("%-21s %s%n", action, INITIALISED);
    INITIALISED.clear();
  }
}
