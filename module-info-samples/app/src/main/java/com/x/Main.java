package com.x;

import com.x.api.Greeter;
import java.util.ServiceLoader;

/**
 * An ordinary modular program that knows nothing of the sandbox. Run alone it finds one greeter.
 * Run with {@code two-jacksons.json} it finds two more, each on its own version of Jackson.
 */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    String name = args.length > 0 ? args[0] : "layers";

    System.out.println("Greeters, found with ServiceLoader.load(Greeter.class):");
    for (Greeter greeter : ServiceLoader.load(Greeter.class)) {
      System.out.println("  " + greeter.greet(name));
      System.out.println("    from " + origin(greeter.getClass()));
    }

    System.out.println("Where classes come from:");
    for (Class<?> type : new Class<?>[] {Main.class, Greeter.class, String.class}) {
      System.out.printf("  %-18s %s%n", type.getName(), origin(type));
    }
  }

  private static String origin(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    Module module = type.getModule();
    return (module.isNamed() ? "module " + module.getName() : "the class path")
        + " in loader "
        + (loader == null ? "bootstrap" : loader.getName());
  }
}
