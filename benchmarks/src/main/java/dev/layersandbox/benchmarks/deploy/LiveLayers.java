package dev.layersandbox.benchmarks.deploy;

import dev.layersandbox.benchmarks.deploy.PluginHost.Deployed;
import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.openjdk.jmh.util.ListStatistics;

/**
 * Keeps 1,000 layers live, each with a jar and a policy of its own. The jars are automatic modules,
 * which cost the most, since they read every other module.
 */
public final class LiveLayers {
  /** With all of the heap resident from the start, the process grows only by native memory. */
  static final List<String> FLAGS = List.of("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch");

  private static final int LAYERS = 1000;
  private static final int SAMPLE = 100;
  private static final int WARM_UPS = 2000;
  private static final double MOST_KB = 100;

  /** Allows for the noise between two medians. */
  private static final double MOST_SLOWDOWN = 1.1;

  private LiveLayers() {}

  static void fillStore(Path work) {
    Map<String, byte[]> compiled =
        JarBuilder.of(
                """
                package echo;
                public class Echo implements java.util.function.UnaryOperator<String> {
                  public String apply(String input) { return input; }
                }
                """)
            .file("META-INF/services/" + UnaryOperator.class.getName(), "echo.Echo")
            .entries();
    List<Path> jars = new ArrayList<>();
    for (int i = 0; i < 2 * LAYERS; i++) {
      JarBuilder jar = JarBuilder.of().file("name.txt", module(i));
      compiled.forEach(jar::file);
      jars.add(jar.writeTo(work.resolve("tenants").resolve(module(i) + "-1.0.jar")));
    }
    SandboxHost.addToStore(work, jars);
  }

  private static String module(int number) {
    return "tenant" + number + "x";
  }

  /** Takes the directory that {@link #fillStore} filled. Exits 1 if a target is missed. */
  public static void main(String[] args) throws Exception {
    SandboxHost host = new SandboxHost(Path.of(args[0]));
    for (int i = 0; i < WARM_UPS; i++) {
      deployAndCall(host, LAYERS + i % LAYERS, new ListStatistics()).undeploy().close();
    }
    long heap = heapAfterCollection();
    long resident = residentBytes();
    ListStatistics first = new ListStatistics();
    ListStatistics last = new ListStatistics();
    for (int i = 0; i < LAYERS; i++) {
      deployAndCall(
          host, i, i < SAMPLE ? first : i >= LAYERS - SAMPLE ? last : new ListStatistics());
    }
    double heapKb = (heapAfterCollection() - heap) / 1024.0 / LAYERS;
    double nativeKb = (residentBytes() - resident) / 1024.0 / LAYERS;
    double slowdown = last.getPercentile(50) / first.getPercentile(50);

    System.out.printf("%n1,000 live layers, each deployed from jars new to this JVM and called%n");
    boolean small =
        Verdict.print(
            heapKb + nativeKb < MOST_KB,
            "%.0f KB each with its class (heap %.0f, native %.0f); the target is under %.0f"
                .formatted(heapKb + nativeKb, heapKb, nativeKb, MOST_KB));
    boolean level =
        Verdict.print(
            slowdown <= MOST_SLOWDOWN,
            "the last 100 deploy in %.2f ms, %.2f times the %.2f ms of the first 100"
                .formatted(last.getPercentile(50), slowdown, first.getPercentile(50)));
    System.exit(small && level ? 0 : 1);
  }

  private static Deployed deployAndCall(SandboxHost host, int number, ListStatistics millis)
      throws Exception {
    long start = System.nanoTime();
    Deployed layer = host.deploy("layer" + number, module(number));
    millis.addValue((System.nanoTime() - start) / 1e6);
    JacksonPlugin.check(JacksonPlugin.PING, layer.plugin().apply(JacksonPlugin.PING));
    return layer;
  }

  private static long heapAfterCollection() {
    System.gc();
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static long residentBytes() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmRSS:"))
        .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
