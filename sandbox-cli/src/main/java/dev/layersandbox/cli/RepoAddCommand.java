package dev.layersandbox.cli;

import dev.layersandbox.repository.Import;
import dev.layersandbox.repository.Repository;
import java.nio.file.Paths;
import java.util.List;
import java.util.concurrent.Callable;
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

  @Parameters(
      paramLabel = "SOURCE",
      arity = "1..*",
      description =
          "A jar, class file, jmod, WAR, zip, tar or directory, or Maven's"
              + " group:artifact:version[:type[:classifier]].")
  List<String> sources = List.of();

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
    List<Import> imports = List.of(named(Import.of(Paths.get(source))));
    report.changed("added", store.add(imports, replace, report::note, report.progress));
  }

  private Import named(Import file) {
    return name == null ? file : file.named(name);
  }
}
