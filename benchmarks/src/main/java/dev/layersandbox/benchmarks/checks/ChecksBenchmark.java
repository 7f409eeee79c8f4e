package dev.layersandbox.benchmarks.checks;

import dev.layersandbox.benchmarks.Directories;
import dev.layersandbox.benchmarks.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times what a policy adds to a granted operation, beside what the SecurityManager adds. */
public final class ChecksBenchmark {
  private static final List<Integer> DEPTHS = List.of(20, Report.JUDGED_DEPTH);
  private static final List<Operation> OPERATIONS =
      Stream.of(Operation.values()).filter(operation -> !operation.isResolution()).toList();
  private static final List<Setting> OURS =
      Stream.of(Setting.values()).filter(setting -> setting.layers > 0).toList();

  public static final String USAGE =
      "[--rounds=N] ["
          + names(OPERATIONS)
          + "]... ["
          + names(OURS)
          + "]... ["
          + names(DEPTHS)
          + "]";
  public static final String SYNTAX =
      "( --rounds=[1-9][0-9]{0,2})?( ("
          + names(OPERATIONS)
          + "|"
          + names(OURS)
          + "|"
          + names(DEPTHS)
          + "))*";

  private static final int ROUNDS = 10;
  private static final int TURN_MILLIS = 30;
  private static final int WARM_UP_MILLIS = 150;
  private static final int LAST_WITH_SECURITY_MANAGER = 23;
  private static final String PEER_HOME = "JAVA17_HOME";

  private final Path work;
  private final List<SubjectJvm> jvms = new ArrayList<>();

  private ChecksBenchmark(Path work) {
    this.work = work;
  }

  /** Returns whether every target that could be judged was met. */
  public static boolean run(List<String> arguments) throws IOException, InterruptedException {
    ChecksBenchmark benchmark = new ChecksBenchmark(Files.createTempDirectory("checks"));
    try {
      return benchmark.compare(arguments);
    } finally {
      for (SubjectJvm jvm : benchmark.jvms) {
        jvm.stop();
      }
      Directories.delete(benchmark.work);
    }
  }

  private boolean compare(List<String> arguments) throws IOException {
    List<Operation> operations = chosen(OPERATIONS, arguments);
    List<Integer> depths = chosen(DEPTHS, arguments);
    int rounds =
        !arguments.isEmpty() && arguments.get(0).startsWith("--rounds=")
            ? Integer.parseInt(arguments.get(0).substring("--rounds=".length()))
            : ROUNDS;
    System.out.printf("Java %s, the fastest batch of %d rounds%n", Runtime.version(), rounds);

    Guest.build(work, Installation.benchmarksJar().resolveSibling(""));
    Path home = Path.of(System.getProperty("java.home"));
    SubjectJvm plain = start(home, Setting.JAVA);
    Report.Peer peer = startPeer(home, plain);
    List<SubjectJvm> ours = new ArrayList<>();
    for (Setting setting : chosen(OURS, arguments)) {
      ours.add(start(home, setting));
    }
    takeTurns(plain, operations, List.of(Report.JUDGED_DEPTH), WARM_UP_MILLIS);
    for (int round = 0; round < rounds; round++) {
      takeTurns(plain, operations, depths, TURN_MILLIS);
    }

    Report report = new Report(plain, peer, ours);
    for (int depth : depths) {
      operations.forEach(operation -> report.print(operation, depth));
    }
    return report.isMet();
  }

  private void takeTurns(
      SubjectJvm plain, List<Operation> operations, List<Integer> depths, int millis)
      throws IOException {
    for (int depth : depths) {
      for (Operation operation : operations) {
        if (operation.resolution != null) {
          plain.measure(operation.resolution, depth, millis);
        }
        for (SubjectJvm jvm : jvms) {
          jvm.measure(operation, depth, millis);
        }
      }
    }
  }

  private Report.@Nullable Peer startPeer(Path home, SubjectJvm plain) throws IOException {
    if (Runtime.version().feature() <= LAST_WITH_SECURITY_MANAGER) {
      return new Report.Peer(start(home, Setting.SECURITY_MANAGER), plain);
    }
    String older = System.getenv(PEER_HOME);
    if (older == null) {
      System.out.println("This JDK has no SecurityManager. Set " + PEER_HOME + " for the ratios.");
      return null;
    }
    System.out.println("What the SecurityManager adds is measured on " + older);
    return new Report.Peer(
        start(Path.of(older), Setting.SECURITY_MANAGER), start(Path.of(older), Setting.JAVA));
  }

  private SubjectJvm start(Path home, Setting setting) throws IOException {
    SubjectJvm jvm = new SubjectJvm(home, setting, work);
    jvms.add(jvm);
    return jvm;
  }

  /** Returns those that the arguments name, or all if they name none. */
  private static <T> List<T> chosen(List<T> all, List<String> arguments) {
    List<T> named = all.stream().filter(each -> arguments.contains(name(each))).toList();
    return named.isEmpty() ? all : named;
  }

  private static String names(List<?> all) {
    return all.stream().map(ChecksBenchmark::name).collect(Collectors.joining("|"));
  }

  private static String name(Object choice) {
    return choice.toString().toLowerCase(Locale.ROOT);
  }
}
