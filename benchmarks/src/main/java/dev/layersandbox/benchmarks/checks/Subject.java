package dev.layersandbox.benchmarks.checks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjIntConsumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * A JVM that is measured. It answers each line "OPERATION DEPTH MILLISECONDS" with the nanoseconds
 * per operation in the fastest batch that JMH saw in that time. JMH does not fork, so that the
 * settings can take short turns and stay warm.
 */
@State(Scope.Thread)
public class Subject {
  private static ObjIntConsumer<String> workload = (operation, depth) -> {};

  @Param("OPEN")
  public String operation = "";

  @Param("100")
  public int depth;

  @Benchmark
  @BenchmarkMode(Mode.SampleTime)
  @OutputTimeUnit(TimeUnit.NANOSECONDS)
  @OperationsPerInvocation(Guest.BATCH)
  public void perform() {
    workload.accept(operation, depth);
  }

  public static void main(String[] args) throws Exception {
    try (DatagramChannel receiver =
        DatagramChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
      workload =
          new Stage(Path.of(args[0]), (InetSocketAddress) receiver.getLocalAddress())
              .set(Setting.valueOf(args[1]));
      BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = requests.readLine(); line != null; line = requests.readLine()) {
        String[] words = line.split(" ", -1);
        System.out.println(measure(words[0], words[1], Integer.parseInt(words[2])));
      }
    }
  }

  private static double measure(String operation, String depth, int millis) throws RunnerException {
    Options options =
        new OptionsBuilder()
            .include(Subject.class.getName())
            .param("operation", operation)
            .param("depth", depth)
            .forks(0)
            .warmupIterations(0)
            .measurementIterations(1)
            .measurementTime(TimeValue.milliseconds(millis))
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    return new Runner(options).runSingle().getPrimaryResult().getStatistics().getMin();
  }
}
