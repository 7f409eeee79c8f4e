package dev.layersandbox.benchmarks.scale;

import dev.layersandbox.benchmarks.Directories;
import dev.layersandbox.benchmarks.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.ToIntFunction;

/** Times each command and API call at one size and at ten times that, and judges the growth. */
public final class ScaleBenchmark {
  private static final int FACTOR = 10;

  /** Larger data misses more caches, so growth may be this many times that of the work. */
  private static final int SLACK = 2;

  /** A ratio over its limit is measured again, since one pause can cause it. */
  private static final int MOST_PASSES = 3;

  private final Choice choice;
  private final Path work;
  private boolean met = true;

  private interface Pass<T> {
    void run(T input, Timings timings) throws Exception;
  }

  private record Method(int warmUps, LongSupplier clock) {}

  private ScaleBenchmark(Choice choice, Path work) {
    this.choice = choice;
    this.work = work;
  }

  /** Measures in a JVM that has the agent. Returns whether nothing grew faster than its work. */
  public static boolean run(List<String> arguments) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Installation.jdkTool("java").toString(),
                "-javaagent:" + Installation.agentJar(),
                "-cp",
                Installation.benchmarksJar().toString(),
                ScaleBenchmark.class.getName()));
    command.addAll(arguments);
    return new ProcessBuilder(command).inheritIO().start().waitFor() == 0;
  }

  public static void main(String[] args) throws Exception {
    Choice choice;
    try {
      choice = new Choice(List.of(args));
    } catch (IllegalArgumentException unknown) {
      System.err.println(unknown.getMessage());
      System.exit(2);
      return;
    }
    ScaleBenchmark benchmark = new ScaleBenchmark(choice, Files.createTempDirectory("scale"));
    try {
      Path program = Jars.program(benchmark.work.resolve("program.jar"));
      for (Shape shape : Shape.values()) {
        benchmark.measure(shape, program);
      }
      benchmark.measureStore();
    } finally {
      Directories.delete(benchmark.work);
    }
    System.exit(benchmark.met ? 0 : 1);
  }

  private void measure(Shape shape, Path program) throws Exception {
    String word = shape.word();
    boolean commands = wantsAny(word, Commands.NAMES);
    boolean calls = shape != Shape.FLAGS && wantsAny(word, ApiCalls.NAMES);
    if (!commands && !calls) {
      return;
    }
    List<Application> inputs = new ArrayList<>();
    for (int size : announce(word, shape.size, shape.unit)) {
      Application application = new Application(work.resolve(word + size), size, program);
      shape.fill(application);
      application.write();
      inputs.add(application);
    }
    // Each automatic module reads all the others.
    int growth = shape == Shape.AUTOMATIC ? FACTOR * FACTOR : FACTOR;
    if (commands) {
      compare(
          word,
          inputs,
          (input, timings) -> new Commands(input, timings).pass(),
          forCommands(),
          any -> growth);
    }
    if (calls) {
      compare(word, inputs, ApiCalls::pass, new Method(2, choice.clockOfCalls()), any -> growth);
    }
  }

  private void measureStore() throws Exception {
    String word = StoreWork.WORD;
    boolean commands = wantsAny(word, StoreWork.COMMANDS);
    boolean calls = wantsAny(word, StoreWork.CALLS);
    if (!commands && !calls) {
      return;
    }
    List<StoreWork> inputs = new ArrayList<>();
    for (int size : announce(word, StoreWork.SIZE, "jars in a store")) {
      inputs.add(new StoreWork(work.resolve(word + size), size));
    }
    ToIntFunction<String> growth = operation -> StoreWork.CONSTANT.contains(operation) ? 1 : FACTOR;
    if (commands) {
      compare(word, inputs, StoreWork::commands, forCommands(), growth);
    }
    if (calls) {
      compare(word, inputs, StoreWork::calls, new Method(1, choice.clockOfCalls()), growth);
    }
  }

  private static Method forCommands() {
    return new Method(0, System::nanoTime);
  }

  private boolean wantsAny(String input, List<String> operations) {
    return operations.stream().anyMatch(operation -> choice.has(input, operation));
  }

  /** Prints the heading of an input, and returns its two sizes. */
  private List<Integer> announce(String word, int usualSize, String unit) {
    int small = choice.sizeOr(usualSize);
    System.out.printf(
        Locale.ROOT,
        "%n%s: %s%n  %-18s %,10d %,10d %7s %6s%n",
        word,
        unit,
        "ms at size",
        small,
        small * FACTOR,
        "ratio",
        "limit");
    return List.of(small, small * FACTOR);
  }

  private <T> void compare(
      String word, List<T> inputs, Pass<T> pass, Method method, ToIntFunction<String> growthOfWork)
      throws Exception {
    Set<String> settled = new HashSet<>();
    Timings small =
        new Timings(
            operation -> choice.has(word, operation) && !settled.contains(operation), method.clock);
    Timings large = new Timings(small::wants, method.clock);
    for (int i = 0; i < method.warmUps; i++) {
      pass.run(inputs.get(0), new Timings(small::wants, method.clock));
    }
    List<Row> rows = new ArrayList<>();
    int passes = 0;
    do {
      // The small one goes last, or its code would be the less compiled and flatter the ratio.
      pass.run(inputs.get(1), large);
      pass.run(inputs.get(0), small);
      rows.clear();
      small.millis.forEach(
          (operation, millis) ->
              rows.add(
                  new Row(
                      operation,
                      millis,
                      Objects.requireNonNull(large.millis.get(operation)),
                      SLACK * growthOfWork.applyAsInt(operation))));
      rows.stream().filter(row -> !row.growsTooFast()).forEach(row -> settled.add(row.operation()));
    } while (++passes < MOST_PASSES && rows.stream().anyMatch(Row::growsTooFast));
    rows.forEach(System.out::println);
    met &= rows.stream().noneMatch(Row::growsTooFast);
  }
}
