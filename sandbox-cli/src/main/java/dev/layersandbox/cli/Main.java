package dev.layersandbox.cli;

import dev.layersandbox.layers.LayerException;
import dev.layersandbox.repository.RepositoryException;
import java.lang.invoke.MethodHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code sandbox} command. */
@Command(
    name = "sandbox",
    description = "Runs Java modules and ordinary jars in isolated layers.",
    subcommands = {
      RunCommand.class,
      TraceCommand.class,
      CheckCommand.class,
      CompareCommand.class,
      ExplainCommand.class,
      GraphCommand.class,
      LockCommand.class,
      BundleCommand.class,
      ServeCommand.class,
      RepoCommand.class
    },
    versionProvider = Main.BuildVersion.class)
public final class Main {
  static final int FOUND_SOMETHING = 1;
  static final int FAILED = 2;
  static final int COULD_NOT_START = 125;

  private static @Nullable Application running;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Main() {}

  /** Does a command and exits, or returns the main method of a run with its arguments bound. */
  public static MethodHandle start(String[] args) {
    if (args.length == 0 || !(args[0].equals("run") || args[0].equals("trace"))) {
      System.exit(execute(args));
    }
    boolean tracing = args[0].equals("trace");
    List<String> words = List.of(args).subList(1, args.length);
    Application application;
    try {
      application = tracing ? TraceCommand.prepare(words) : RunCommand.prepare(words);
    } catch (ParameterException e) {
      explain(e);
      throw couldNotStart(tracing);
    } catch (LayerException | RepositoryException e) {
      System.err.println(e.getMessage());
      throw couldNotStart(tracing);
    } catch (RuntimeException | LinkageError bug) {
      // Status 1 would pass for the application's own.
      bug.printStackTrace();
      throw couldNotStart(tracing);
    }
    running = application;
    return application.initialise();
  }

  /** Hears of the exception that is about to end the main thread. */
  public static void mainThrew(Throwable uncaught) {
    if (running != null) {
      running.explainAfterTrace(uncaught);
    }
  }

  private static AssertionError couldNotStart(boolean tracing) {
    System.exit(tracing ? FAILED : COULD_NOT_START);
    return new AssertionError("The JVM has exited");
  }

  static int execute(String... args) {
    return Selection.WithoutClass.withPolicyFlags(new CommandLine(new Main()))
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(
            (e, given) -> {
              if (List.of(given).indexOf("repo") == 0 && List.of(given).contains("--json")) {
                return RepoReport.of(
                    true, List.of(), report -> report.error(String.valueOf(e.getMessage())));
              }
              explain(e);
              return FAILED;
            })
        .setExecutionExceptionHandler(
            (e, command, parsed) -> {
              if (!(e instanceof RepositoryException || e instanceof LayerException)) {
                throw e;
              }
              System.err.println(e.getMessage());
              return FAILED;
            })
        .setExitCodeExceptionMapper(e -> FAILED)
        .execute(args);
  }

  private static void explain(ParameterException e) {
    System.err.println(e.getMessage());
    if (e instanceof UnmatchedArgumentException
        && !((UnmatchedArgumentException) e).getSuggestions().isEmpty()) {
      System.err.println(
          "  did you mean  " + ((UnmatchedArgumentException) e).getSuggestions().get(0) + "?");
    }
    String command = e.getCommandLine().getCommandSpec().qualifiedName();
    System.err.println(
        "  see  " + (command.startsWith("sandbox") ? command : "sandbox " + command) + " --help");
  }

  static final class BuildVersion implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "sandbox "
            + Main.class.getPackage().getImplementationVersion()
            + " on Java "
            + Runtime.version()
      };
    }
  }
}
