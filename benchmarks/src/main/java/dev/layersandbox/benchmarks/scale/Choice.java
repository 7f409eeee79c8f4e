package dev.layersandbox.benchmarks.scale;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** The rows that the arguments ask for: by input, by operation, and with options. */
final class Choice {
  private static final String SIZE = "--size=";

  /** What an input gets without arguments, unless {@link #isUsual} says more. */
  private static final Set<String> FEW = Set.of("deploy()", "explainService()", "undeploy()");

  private final Set<String> inputs = new HashSet<>();
  private final Set<String> operations = new HashSet<>();
  private boolean cpuTime;
  private boolean all;
  private int size;

  /** Throws {@link IllegalArgumentException} for an unknown word. */
  Choice(List<String> words) {
    List<String> knownInputs = new ArrayList<>(Stream.of(Shape.values()).map(Shape::word).toList());
    knownInputs.add(StoreWork.WORD);
    List<String> knownOperations =
        Stream.of(Commands.NAMES, ApiCalls.NAMES, StoreWork.COMMANDS, StoreWork.CALLS)
            .flatMap(List::stream)
            .toList();
    for (String word : words) {
      if (knownInputs.contains(word)) {
        inputs.add(word);
      } else if (knownOperations.contains(word)) {
        operations.add(word);
      } else if (word.equals("api")) {
        operations.addAll(ApiCalls.NAMES);
        operations.addAll(StoreWork.CALLS);
      } else if (word.equals("--cpu")) {
        cpuTime = true;
      } else if (word.equals("--all")) {
        all = true;
      } else if (word.matches(SIZE + "([2-9]|[1-9][0-9]{1,5})")) {
        size = Integer.parseInt(word.substring(SIZE.length()));
      } else {
        throw new IllegalArgumentException(
            String.format(
                "%s is not known%n  inputs      %s%n  operations  %s api%n  options     --all --cpu --size=N",
                word, String.join(" ", knownInputs), String.join(" ", knownOperations)));
      }
    }
  }

  boolean has(String input, String operation) {
    if (!inputs.isEmpty() && !inputs.contains(input)) {
      return false;
    }
    if (!operations.isEmpty()) {
      return operations.contains(operation);
    }
    return all || !inputs.isEmpty() || isUsual(input, operation);
  }

  private static boolean isUsual(String input, String operation) {
    return switch (input) {
      case "wide", StoreWork.WORD -> true;
      case "chain" -> ApiCalls.NAMES.contains(operation) || operation.equals("check");
      case "flags" -> operation.equals("run");
      // It is slow to fill, and "maven" reads a store too.
      case "store" -> false;
      default -> FEW.contains(operation);
    };
  }

  /**
   * The caller's CPU time leaves out the disk, other threads, and whatever else the machine does.
   */
  LongSupplier clockOfCalls() {
    return cpuTime
        ? ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime
        : System::nanoTime;
  }

  int sizeOr(int usual) {
    return size == 0 ? usual : size;
  }
}
