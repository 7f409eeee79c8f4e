package dev.layersandbox.benchmarks;

import dev.layersandbox.benchmarks.compare.CompareBenchmark;
import dev.layersandbox.benchmarks.soak.Soak;
import dev.layersandbox.benchmarks.store.StoreBenchmark;
import java.nio.file.Path;

/** Runs one benchmark. Exits 0 if it met its targets, 1 if not, and 2 if it was not understood. */
public final class Main {
  private static final int FULL_SOAK = 10_000;
  private static final int LARGE_STORE = 10_000;

  private Main() {}

  public static void main(String[] args) throws Exception {
    Path jar = Path.of(Main.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    if (String.join(" ", args).equals("compare")) {
      Path sandbox = jar.resolveSibling("../../sandbox-cli/target/sandbox/bin/sandbox");
      System.exit(CompareBenchmark.run(sandbox.normalize()) ? 0 : 1);
    }
    if (String.join(" ", args).matches("store( [2-9][0-9]{2}| [1-9][0-9]{3,5})?")) {
      System.exit(
          StoreBenchmark.run(args.length > 1 ? Integer.parseInt(args[1]) : LARGE_STORE) ? 0 : 1);
    }
    if (!String.join(" ", args).matches("soak( [1-9][0-9]{1,8})?( --leak)?")) {
      System.err.println("usage: benchmarks/run soak [CYCLES] [--leak]   (10 cycles or more)");
      System.err.println("       benchmarks/run store [ARTIFACTS]        (200 or more)");
      System.err.println("       benchmarks/run compare");
      System.exit(2);
    }
    boolean leak = args[args.length - 1].equals("--leak");
    int cycles = args.length > (leak ? 2 : 1) ? Integer.parseInt(args[1]) : FULL_SOAK;

    System.exit(Soak.run(jar, cycles, leak) ? 0 : 1);
  }
}
