package com.x.cases;

import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ServiceLoader;

/** Case 13: the JDK finds a provider below it through the context class loader. */
public class Drivers {
  public static void main(String[] args) throws SQLException {
    ClassLoader jdk = DriverManager.class.getClassLoader();
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    Driver driver = DriverManager.getDriver("jdbc:h2:mem:");
    System.out.println("DriverManager is defined by " + Names.of(jdk));
    System.out.println(
        "it found "
            + driver.getClass().getName()
            + ", defined by "
            + Names.of(driver.getClass().getClassLoader()));
    searchWith(context);
    searchWith(jdk);
  }

  private static void searchWith(ClassLoader context) {
    Thread.currentThread().setContextClassLoader(context);
    boolean found = ServiceLoader.load(Driver.class).iterator().hasNext();
    System.out.println(
        "with the context loader " + Names.of(context) + ": " + (found ? "a driver" : "no driver"));
  }
}
