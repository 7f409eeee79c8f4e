package dev.layersandbox.benchmarks.launch;

import dev.layersandbox.benchmarks.Directories;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The work that every contender is given: a program, its input, its needs and its right output. */
final class Job {
  /** The only directory that a job may write. It is emptied before each run. */
  static final String SCRATCH = "scratch";

  /** How the program is named to a launcher that knows both modules and class paths. */
  enum Form {
    CLASS_PATH,
    MODULE,
    CONFIGURED_MODULE
  }

  /** A key of the sandbox's policy, with one value. */
  record Grant(String key, String value) {}

  final Path directory;
  final String mainClass;
  final List<Path> jars = new ArrayList<>();
  final List<Grant> grants = new ArrayList<>();
  final Set<Contender> unable = EnumSet.noneOf(Contender.class);
  List<String> arguments = List.of();
  List<String> jdkModules = List.of();
  Form form = Form.CLASS_PATH;
  private int status;
  private Pattern output = Pattern.compile("");

  Job(Path directory, String mainClass) throws IOException {
    this.directory = Files.createDirectories(directory);
    this.mainClass = mainClass;
  }

  /** The first jar of a job has its main class. */
  Job jars(List<Path> more) {
    jars.addAll(more);
    return this;
  }

  Job arguments(String... words) {
    arguments = List.of(words);
    return this;
  }

  /** Names what the jars use of the JDK beyond {@code java.base}. */
  Job jdkModules(String names) {
    jdkModules = List.of(names.split(" "));
    return this;
  }

  Job form(Form chosen) {
    form = chosen;
    return this;
  }

  Job cannotRunOn(Contender... contenders) {
    unable.addAll(List.of(contenders));
    return this;
  }

  Job grant(String key, String value) {
    grants.add(new Grant(key, value));
    return this;
  }

  /** Writes a file, and lets the job read it, or the top directory that it is in. */
  Job input(String name, String text) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    return grant("read", Path.of(name).getName(0).toString());
  }

  Job writesScratch() {
    return grant("write", SCRATCH);
  }

  /** Sets the exit status, and a pattern for the whole of standard output. */
  Job expect(int exitStatus, String pattern) {
    status = exitStatus;
    output = Pattern.compile(pattern);
    return this;
  }

  String path() {
    return jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  void reset() throws IOException {
    Path scratch = directory.resolve(SCRATCH);
    if (Files.exists(scratch)) {
      Directories.delete(scratch);
    }
    Files.createDirectory(scratch);
  }

  /** A program that survives a denial or an exception may have skipped part of its work. */
  boolean wasDone(int exitStatus, String out, String err) {
    return exitStatus == status
        && output.matcher(out).matches()
        && !err.contains(" may not ")
        && !err.contains("Exception");
  }
}
