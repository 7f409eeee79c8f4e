package dev.layersandbox.layers.trace;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** The earliest events, in whatever order they are added, so that memory has a bound. */
final class Timeline {
  static final int LIMIT = 200_000;

  private static final Comparator<Entry> ORDER =
      Comparator.<Entry>comparingLong(entry -> entry.event.time)
          .thenComparingLong(entry -> entry.number);

  private final PriorityQueue<Entry> latestFirst = new PriorityQueue<>(ORDER.reversed());
  private long added;

  /** The number keeps the order of events that a coarse clock gives the same time. */
  private static final class Entry {
    final Event event;
    final long number;

    Entry(Event event, long number) {
      this.event = event;
      this.number = number;
    }
  }

  void add(Event event) {
    latestFirst.add(new Entry(event, added++));
    if (latestFirst.size() > LIMIT) {
      latestFirst.remove();
    }
  }

  long leftOut() {
    return added - latestFirst.size();
  }

  List<Event> inOrder() {
    List<Event> events = new ArrayList<>();
    latestFirst.stream().sorted(ORDER).forEachOrdered(entry -> events.add(entry.event));
    return events;
  }
}
