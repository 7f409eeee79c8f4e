package com.x.shop;

import com.x.lib.Library;
import com.x.shared.Visits;

public class Shop {
  public static String visit() {
    return "shop: visit " + Visits.next() + ", library " + new Library();
  }
}
