package dev.layersandbox.cli;

import dev.layersandbox.repository.Coordinates;
import dev.layersandbox.repository.Import;
import dev.layersandbox.repository.Repository;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sandbox repo add}. */
@Command(name = "add", header = "Copy files, or Maven artifacts and all they need, into the store.")
final class RepoAddCommand implements Callable<Integer> {
  @ParentCommand RepoCommand repo = new RepoCommand();

  @Option(names = "--replace", description = "Let other bytes take a stored name and version.")
  boolean replace;

  @Option(
      names = "--name",
      paramLabel = "NAME[@VERSION]",
      description = "Store the one SOURCE under this name, not that of its file.")
  @Nullable String name;

  @Option(names = "--offline", description = "Use only what Maven's local repository has.")
  boolean offline;

  @Option(
      names = "--settings",
      paramLabel = "FILE",
      description = "Use these Maven settings, not ~/.m2/settings.xml.")
  @Nullable Path settings;

  @Parameters(
      paramLabel = "SOURCE",
      arity = "1..*",
      description =
          "A jar, class file, jmod, WAR, zip, tar or directory, or Maven's"
              + " group:artifact:version[:type[:classifier]].")
  List<String> sources = List.of();

  private @Nullable BiFunction<Coordinates, Repository, List<Import>> maven;

  @Override
  public Integer call() {
    return repo.report(
        List.of("added", "notes"),
        report -> {
          if (name != null && sources.size() > 1) {
            report.error("--name names one artifact\n  fix  add the others with another command");
            return;
          }
          sources.forEach(source -> report.attempt(() -> add(source, report)));
        });
  }

  private void add(String source, RepoReport report) {
    Repository store = repo.repository();
    List<Import> imports = new ArrayList<>(imports(source, store, report));
    if (name != null) {
      imports.set(0, imports.get(0).named(name));
    }
    report.changed("added", store.add(imports, replace, report::note, report.progress));
  }

  /** Returns what the source names, and then what that needs. */
  private List<Import> imports(String source, Repository store, RepoReport report) {
    if (!source.matches("[^/\\\\]*:[^/\\\\]*") || new File(source).exists()) {
      return List.of(Import.of(Paths.get(source)));
    }
    Coordinates coordinates = Coordinates.of(source);
    if (settings != null && !Files.isRegularFile(settings)) {
      throw new IllegalArgumentException("--settings: " + settings + " is not a file");
    }
    if (maven == null) {
      maven = Maven.load(settings, offline, report);
    }
    return maven.apply(coordinates, store);
  }
}
