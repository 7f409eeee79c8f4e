package dev.layersandbox.benchmarks.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts jobs through {@code bin/sandbox}, with no grants but the job's. */
record SandboxLauncher(Path script) {
  Launch run(Job job, Path own, String... options) throws IOException {
    return Launch.of(job, own, script, "run", List.of(options), arguments(job, own));
  }

  /** The cache is built from the record that a run leaves. */
  Launch warm(Job job, Path own) throws IOException, InterruptedException {
    Launch launch = run(job, own);
    launch.measure();
    List<String> arguments = launch.command().subList(2, launch.command().size());
    Launch.of(job, own, script, "cache", "build", arguments).perform();
    return launch;
  }

  /** Also ends the process that fills the cache, which would disturb the next measurement. */
  void clearCache(Launch launch) throws IOException, InterruptedException {
    Launch.of(launch.job(), launch.own(), script, "cache", "clear").perform();
  }

  private static List<String> arguments(Job job, Path own) throws IOException {
    List<String> words = new ArrayList<>();
    job.grants.forEach(grant -> words.add("--allow-" + grant.key() + "=" + grant.value()));
    words.addAll(
        switch (job.form) {
          case CLASS_PATH -> List.of("-cp", job.path(), job.mainClass);
          case MODULE -> List.of("-p", job.path(), "--module", PlainJava.moduleAndClass(job));
          case CONFIGURED_MODULE -> List.of("--config", configuration(job, own).toString(), "--");
        });
    words.addAll(job.arguments);
    return words;
  }

  private static Path configuration(Job job, Path own) throws IOException {
    List<String> modules = job.jars.stream().map(jar -> '"' + jar.toString() + '"').toList();
    return Files.writeString(
        own.resolve("layers.json"),
        """
        { "layers": { "app": { "modules": %s, "main": "%s", "policy": {} } } }
        """
            .formatted(modules, PlainJava.moduleAndClass(job)));
  }
}
