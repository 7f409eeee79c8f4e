package dev.layersandbox.cli;

import dev.layersandbox.repository.Artifact;
import dev.layersandbox.repository.Repository;
import dev.layersandbox.repository.RepositoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** {@code sandbox repo}. */
@Command(name = "repo", header = "Keep the local repository.")
final class RepoCommand {
  @Option(
      names = "--repository",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "Use this directory, not the repository in SANDBOX_HOME.")
  @Nullable Path directory;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Command(name = "add", header = "Copy jars into the store.")
  int add(
      @Parameters(paramLabel = "FILE", arity = "1..*", description = "A jar.") List<Path> jars) {
    int status = 0;
    for (Path jar : jars) {
      try {
        repository().add(jar).forEach(item -> System.out.println("added " + printable(item)));
      } catch (RepositoryException e) {
        System.err.println(e.getMessage());
        status = Main.FAILED;
      }
    }
    return status;
  }

  @Command(name = "list", header = "List every module and version.")
  int list() {
    if (directory != null && !repository().exists()) {
      System.err.println("repository " + repository() + " is not a directory");
      return Main.FAILED;
    }
    List<RepositoryException> unreadable = new ArrayList<>();
    List<Artifact> artifacts = repository().list(unreadable::add);
    int width =
        artifacts.stream().mapToInt(artifact -> artifact.toString().length()).max().orElse(1);
    for (Artifact artifact : artifacts) {
      System.out.printf(
          "%-" + width + "s  %-6s  %s%n",
          printable(artifact),
          artifact.descriptor().isPresent() ? "module" : "plain",
          printable(artifact.path().getFileName()));
    }
    unreadable.forEach(e -> System.err.println(e.getMessage()));
    return unreadable.isEmpty() ? 0 : Main.FOUND_SOMETHING;
  }

  private Repository repository() {
    return directory == null ? Repository.defaultStore() : Repository.at(directory);
  }

  /** Names come from jars, and must not steer a terminal. */
  private static String printable(@Nullable Object name) {
    return String.valueOf(name).replaceAll("\\p{Cc}", "?");
  }
}
