package dev.layersandbox.benchmarks.launch;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** A command that runs in a job's directory, and has a directory of its own for everything else. */
record Launch(Job job, Path own, List<String> command) {
  private static final Path GNU_TIME = Path.of("/usr/bin/time");
  private static final boolean MEASURES_MEMORY =
      System.getProperty("os.name").equals("Linux") && Files.isExecutable(GNU_TIME);

  /** The peak is NaN where it cannot be measured. */
  record Sample(double millis, double peakMegabytes) {}

  /** Each part is a word or a list of words. */
  static Launch of(Job job, Path own, Object... parts) {
    List<String> command = new ArrayList<>();
    for (Object part : parts) {
      List<?> words = part instanceof List<?> list ? list : List.of(part);
      words.forEach(word -> command.add(word.toString()));
    }
    return new Launch(job, own, List.copyOf(command));
  }

  /** Runs the job from launch to exit, and throws unless it was done right. */
  Sample measure() throws IOException, InterruptedException {
    job.reset();
    Path peak = own.resolve("peak");
    ProcessBuilder builder = toFiles();
    if (MEASURES_MEMORY) {
      builder.command().addAll(0, List.of(GNU_TIME.toString(), "-qf%M", "-o" + peak));
    }
    long start = System.nanoTime();
    int status = await(builder.start());
    double millis = (System.nanoTime() - start) / 1e6;
    check(status, read("out"));
    return new Sample(
        millis, MEASURES_MEMORY ? Double.parseDouble(read("peak")) / 1024 : Double.NaN);
  }

  void check(int status, String out) throws IOException {
    if (!job.wasDone(status, out, read("err"))) {
      throw failure("did not do its job, and exited with " + status + " after printing\n" + out);
    }
  }

  /** Runs a step of the preparation, and throws unless it exits with 0. */
  void perform() throws IOException, InterruptedException {
    int status = status();
    if (status != 0) {
      throw failure("exited with " + status + " after printing\n" + read("out"));
    }
  }

  int status() throws IOException, InterruptedException {
    return await(toFiles().start());
  }

  /** Returns a builder with default JVM flags, a private sandbox home, and errors to a file. */
  ProcessBuilder builder() {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command));
    List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH")
        .forEach(builder.environment()::remove);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("SANDBOX_HOME", own.resolve("home").toString());
    return builder.directory(job.directory.toFile()).redirectError(own.resolve("err").toFile());
  }

  /** Writes a script that repeats this launch, for a profiler. */
  void writeScript() throws IOException {
    Files.writeString(
        own.resolve("run.sh"),
        "cd %s && rm -rf %s/*\nexport JAVA_HOME=%s SANDBOX_HOME=%s\nexec %s\n"
            .formatted(
                quoted(job.directory.toString()),
                Job.SCRATCH,
                quoted(System.getProperty("java.home")),
                quoted(own.resolve("home").toString()),
                command.stream().map(Launch::quoted).collect(Collectors.joining(" "))));
  }

  IllegalStateException failure(String what) throws IOException {
    return new IllegalStateException(
        "%s %s\n  command  %s\n%s"
            .formatted(own.getFileName(), what, String.join(" ", command), read("err")));
  }

  private ProcessBuilder toFiles() {
    return builder()
        .redirectInput(new File("/dev/null"))
        .redirectOutput(own.resolve("out").toFile());
  }

  int await(Process process) throws IOException, InterruptedException {
    if (!process.waitFor(3, TimeUnit.MINUTES)) {
      kill(process);
      throw failure("did not end");
    }
    return process.exitValue();
  }

  static void kill(Process process) {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }

  private String read(String name) throws IOException {
    return Files.readString(own.resolve(name));
  }

  private static String quoted(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }
}
