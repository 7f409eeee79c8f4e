package com.x.shared;

import java.util.concurrent.atomic.AtomicInteger;

/** Each loaded copy of this class has a count of its own. */
public class Visits {
  private static final AtomicInteger COUNT = new AtomicInteger();

  public static int next() {
    return COUNT.incrementAndGet();
  }
}
