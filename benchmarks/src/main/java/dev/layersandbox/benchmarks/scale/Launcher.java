package dev.layersandbox.benchmarks.scale;

import dev.layersandbox.benchmarks.Installation;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Runs {@code bin/sandbox} in a directory, with a home of its own there. */
record Launcher(Path directory) {
  /** Returns both of its streams. Throws unless it exits with 0, or {@code compare} with 1. */
  String run(List<String> arguments) throws IOException, InterruptedException {
    Process process = start(arguments);
    try (BufferedReader output = process.inputReader()) {
      String text = output.lines().collect(Collectors.joining("\n"));
      if (process.waitFor() > (arguments.get(0).equals("compare") ? 1 : 0)) {
        throw new IllegalStateException(
            arguments.get(0)
                + " exited with "
                + process.exitValue()
                + ": "
                + text.substring(0, Math.min(text.length(), 2000)));
      }
      return text;
    }
  }

  Process start(List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(Installation.launcher().toString()));
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("SANDBOX_HOME", directory.resolve("home").toString());
    return builder.start();
  }
}
