package dev.layersandbox.benchmarks.soak;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;

/** A figure that may never rise more than {@code allowance} above zero or its first sample. */
record Gauge(String name, boolean fromZero, long allowance, LongSupplier reading) {
  private static final int KB = 1024;

  private Gauge(String name, long allowance, LongSupplier reading) {
    this(name, false, allowance, reading);
  }

  /** The JIT's profiles live in metaspace, and the JDK's bounded caches in the heap. */
  static List<Gauge> all(Cycles cycles) {
    return List.of(
        new Gauge("metaspace KB", 2 * KB, Gauge::metaspace),
        new Gauge("heap KB", KB / 2, Gauge::heapAfterCollection),
        new Gauge("threads", 0, ManagementFactory.getThreadMXBean()::getThreadCount),
        new Gauge("descriptors", 0, Gauge::descriptors),
        new Gauge("temp files", 0, Gauge::tempFiles),
        // Layers left from the warm-up would hide growth in the other figures.
        new Gauge("old layers", true, 0, cycles::retiredButLoaded));
  }

  private static long metaspace() {
    return pools().stream()
            .filter(pool -> pool.getName().equals("Metaspace"))
            .findAny()
            .orElseThrow()
            .getUsage()
            .getUsed()
        / KB;
  }

  private static long heapAfterCollection() {
    return pools().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .mapToLong(pool -> pool.getCollectionUsage().getUsed())
            .sum()
        / KB;
  }

  private static List<MemoryPoolMXBean> pools() {
    return ManagementFactory.getMemoryPoolMXBeans();
  }

  private static long descriptors() {
    return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
        .getOpenFileDescriptorCount();
  }

  private static long tempFiles() {
    return Objects.requireNonNull(new File(System.getProperty("java.io.tmpdir")).list()).length;
  }
}
