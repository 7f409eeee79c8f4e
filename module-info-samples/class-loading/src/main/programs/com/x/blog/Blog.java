package com.x.blog;

import com.x.lib.Library;
import com.x.shared.Visits;

public class Blog {
  public static String visit() {
    return "blog: visit " + Visits.next() + ", library " + new Library();
  }
}
