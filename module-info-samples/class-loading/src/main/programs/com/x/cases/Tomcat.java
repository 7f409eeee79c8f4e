package com.x.cases;

import com.x.blog.Blog;
import com.x.common.Logging;
import com.x.container.Connector;
import com.x.shared.Visits;
import com.x.shop.Shop;

/** Case 14: who sees what in Tomcat's layout. This class is in a layer below all the others. */
public class Tomcat {
  public static void main(String[] args) {
    Class<?>[] residents = {Logging.class, Connector.class, Visits.class, Shop.class, Blog.class};
    for (Class<?> resident : residents) {
      ClassLoader loader = resident.getClassLoader();
      System.out.printf("%-13s sees", Names.of(loader));
      for (Class<?> other : residents) {
        if (sees(loader, other)) {
          System.out.print(" " + other.getSimpleName());
        }
      }
      System.out.println();
    }
    System.out.println(Shop.visit());
    System.out.println(Blog.visit());
  }

  private static boolean sees(ClassLoader loader, Class<?> type) {
    try {
      return loader.loadClass(type.getName()) == type;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
