package dev.layersandbox.benchmarks.checks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.layersandbox.benchmarks.Installation;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Runs a {@link Subject}, and keeps its best time for each operation and depth. */
final class SubjectJvm {
  final Setting setting;
  private final Process process;
  private final Path errors;
  private final Map<String, Double> best = new HashMap<>();

  SubjectJvm(Path javaHome, Setting setting, Path work) throws IOException {
    this.setting = setting;
    this.errors = Files.createTempFile(work, "errors", ".txt");
    List<String> command = new ArrayList<>(List.of(javaHome.resolve("bin/java").toString()));
    if (setting == Setting.SECURITY_MANAGER) {
      command.add("-Djava.security.manager");
      command.add("-Djava.security.policy=" + work.resolve(Guest.JAVA_POLICY));
    } else if (setting != Setting.JAVA) {
      command.add("-javaagent:" + Installation.agentJar());
    }
    command.addAll(
        List.of(
            "-Dchecks.granted=yes",
            // JMH's lock is a file there, and each of these JVMs takes it.
            "-Djava.io.tmpdir=" + Files.createTempDirectory(work, "tmp"),
            "-cp",
            Installation.benchmarksJar().toString(),
            Subject.class.getName(),
            work.toString(),
            setting.name()));
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(errors.toFile());
    builder.environment().put("CHECKS_GRANTED", "yes");
    this.process = builder.start();
  }

  void measure(Operation operation, int depth, int millis) throws IOException {
    BufferedWriter requests = process.outputWriter(UTF_8);
    String answer = null;
    if (process.isAlive()) {
      requests.write(operation + " " + depth + " " + millis + "\n");
      requests.flush();
      answer = process.inputReader(UTF_8).readLine();
    }
    if (answer == null) {
      throw new IOException(
          operation + " failed under " + setting.title + ":\n" + Files.readString(errors));
    }
    best.merge(operation + " " + depth, Double.parseDouble(answer), Math::min);
  }

  double nanos(Operation operation, int depth) {
    return Objects.requireNonNull(best.get(operation + " " + depth));
  }

  void stop() throws InterruptedException {
    process.destroy();
    process.waitFor();
  }
}
