package dev.layersandbox.cli;

import dev.layersandbox.layers.tooling.RunRequest;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values that a command line gives to each {@link RunOption}. */
final class RunOptions {
  private final Map<RunOption, List<String>> values = new HashMap<>();

  /**
   * Reads options and their values without picocli. Returns null for all that is picocli's to
   * judge: a mistake, a request for help, or a value that starts like an option.
   */
  static @Nullable RunOptions read(List<String> words) {
    RunOptions options = new RunOptions();
    for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
      String[] parts = rest.next().split("=", 2);
      RunOption option = RunOption.named(parts[0]);
      if (option == null || (options.has(option) && !option.isRepeatable())) {
        return null;
      }
      boolean attached = parts.length == 2;
      if (!option.takesValue() && !attached) {
        options.add(option, "");
        continue;
      }
      String value = attached ? parts[1] : rest.hasNext() ? rest.next() : null;
      if (!option.takesValue() || value == null || value.startsWith("-")) {
        return null;
      }
      try {
        options.add(option, option.takesPath ? Paths.get(value).toString() : value);
      } catch (InvalidPathException e) {
        return null;
      }
    }
    return options;
  }

  /** An option that takes no value has the empty one. */
  void add(RunOption option, String value) {
    List<String> given = values.get(option);
    if (given == null) {
      given = new ArrayList<>();
      values.put(option, given);
    }
    given.add(value);
  }

  boolean has(RunOption option) {
    return values.containsKey(option);
  }

  List<String> all(RunOption option) {
    return values.getOrDefault(option, List.of());
  }

  @Nullable String last(RunOption option) {
    List<String> given = all(option);
    return given.isEmpty() ? null : given.get(given.size() - 1);
  }

  @Nullable Path path(RunOption option) {
    String given = last(option);
    return given == null ? null : Paths.get(given);
  }

  /** Returns all that the options say. */
  RunRequest request() {
    RunRequest request = new RunRequest(path(RunOption.CONFIG), last(RunOption.LAYER));
    addRepositories(request);
    addCode(request);
    for (String text : all(RunOption.ADD_OPENS)) {
      request.directive("opens", text);
    }
    for (String text : all(RunOption.ADD_EXPORTS)) {
      request.directive("exports", text);
    }
    for (String text : all(RunOption.ADD_READS)) {
      request.directive("reads", text);
    }
    if (has(RunOption.ALLOW_ALL)) {
      request.allowAll();
    }
    String module = last(RunOption.MODULE);
    String jar = last(RunOption.JAR);
    if (module != null) {
      request.mainModule(module);
    } else if (jar != null) {
      request.mainJar(jar);
    }
    addGrants(request);
    Path learnedFile = path(RunOption.LEARN);
    if (learnedFile != null) {
      request.learn(learnedFile);
    }
    return request;
  }

  void addRepositories(RunRequest request) {
    for (String directory : all(RunOption.REPOSITORY)) {
      request.repository(Paths.get(directory));
    }
  }

  private void addCode(RunRequest request) {
    // As under java, the last one counts.
    String classPath = last(RunOption.CLASS_PATH);
    if (classPath != null) {
      request.classPath(classPath);
    }
    String modulePath = last(RunOption.MODULE_PATH);
    if (modulePath != null) {
      request.modulePath(modulePath);
    }
    String delegation = last(RunOption.DELEGATION);
    if (delegation != null) {
      request.delegation(delegation);
    }
    for (String directories : all(RunOption.EXT_DIRS)) {
      request.extensionDirectories(directories);
    }
    for (String names : all(RunOption.ADD_MODULES)) {
      request.addModules(names);
    }
  }

  private void addGrants(RunRequest request) {
    for (RunOption option : RunOption.ALL) {
      String key = option.policyKey();
      if (key != null && has(option)) {
        request.grant(option.denies(), key, all(option));
      }
    }
  }
}
