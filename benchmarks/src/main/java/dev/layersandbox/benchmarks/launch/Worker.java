package dev.layersandbox.benchmarks.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.stream.Collectors;

/** A running {@link Workload}, which is idle between the slices that it is given. */
final class Worker implements AutoCloseable {
  private final Launch launch;
  private final Process process;
  private final Writer orders;
  private final BufferedReader answers;

  Worker(Launch launch) throws IOException {
    this.launch = launch;
    launch.job().reset();
    process = launch.builder().start();
    orders = process.outputWriter(UTF_8);
    answers = process.inputReader(UTF_8);
  }

  /** Returns the operations per second. */
  double work(int millis) throws IOException {
    orders.write(millis + "\n");
    orders.flush();
    String answer = answers.readLine();
    if (answer == null || !answer.matches("[0-9.E]+")) {
      throw launch.failure("answered " + answer);
    }
    return Double.parseDouble(answer);
  }

  /** Lets the program end, and throws unless it did all of its work right. */
  void finish() throws IOException, InterruptedException {
    orders.close();
    int status = launch.await(process);
    launch.check(status, answers.lines().collect(Collectors.joining("\n", "", "\n")));
  }

  @Override
  public void close() {
    Launch.kill(process);
  }
}
