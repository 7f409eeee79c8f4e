package com.x.cases;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;

/** Case 11: the JVM's lock on initialisation makes a lazy singleton safe. */
public class LazyHolder {
  private static final AtomicInteger CREATED = new AtomicInteger();

  private static class Holder {
    static final LazyHolder INSTANCE = new LazyHolder();
  }

  private LazyHolder() {
    CREATED.incrementAndGet();
  }

  public static void main(String[] args) throws InterruptedException {
    System.out.println("before first use: " + CREATED + " created");
    Set<LazyHolder> seen = ConcurrentHashMap.newKeySet();
    Thread[] threads = new Thread[32];
    Phaser together = new Phaser(threads.length);
    for (int i = 0; i < threads.length; i++) {
      threads[i] =
          new Thread(
              () -> {
                together.arriveAndAwaitAdvance();
                seen.add(Holder.INSTANCE);
              });
      threads[i].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
    System.out.println(
        "after " + threads.length + " threads: " + CREATED + " created, " + seen.size() + " seen");
  }
}
