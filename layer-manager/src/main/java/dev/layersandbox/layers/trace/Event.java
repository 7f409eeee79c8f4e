package dev.layersandbox.layers.trace;

import java.util.function.Supplier;

/** One line of the timeline. */
final class Event {
  final long time;
  final String className;
  final String step;
  final String detail;
  final boolean fromJvm;

  /** The JVM's log has only numbers for these, and a later line may be the one that names them. */
  final Supplier<String> loader;

  final Supplier<String> thread;

  Event(
      long time,
      Supplier<String> thread,
      String className,
      Supplier<String> loader,
      String step,
      String detail,
      boolean fromJvm) {
    this.time = time;
    this.thread = thread;
    this.className = className;
    this.loader = loader;
    this.step = step;
    this.detail = detail;
    this.fromJvm = fromJvm;
  }
}
