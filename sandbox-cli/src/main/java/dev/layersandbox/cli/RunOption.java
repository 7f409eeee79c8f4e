package dev.layersandbox.cli;

import dev.layersandbox.layers.tooling.RunRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The table of the options of {@code run}. {@link RunOptions} reads a command line by it, and
 * {@link OptionModel} turns it into picocli's model, which takes longer to load than a launch.
 */
final class RunOption {
  private static final List<RunOption> ROWS = new ArrayList<>();
  private static final Map<String, RunOption> BY_NAME = new HashMap<>();

  static final RunOption MODULE = text("-m --module", "MODULE[/CLASS]", "Run a module.");
  static final RunOption JAR = text("-jar --jar", "FILE", "Run a jar's Main-Class.");
  static final RunOption CONFIG = path("--config", "FILE", "Read layers from a JSON file.");
  static final RunOption LAYER = text("--layer", "NAME", "The layer to run and add flags to.");
  static final RunOption REPOSITORY =
      path("--repository", "DIR", "Search this store or directory of jars first.").repeatable();
  static final RunOption CLASS_PATH =
      text("-cp -classpath --class-path", "PATH", "Jars and class directories.").repeatable();
  static final RunOption MODULE_PATH =
      text("-p --module-path", "PATH", "Modules and directories of modules.").repeatable();
  static final RunOption ADD_MODULES =
      text("--add-modules", "NAMES", "More root modules, or ALL-MODULE-PATH.").repeatable();
  static final RunOption ADD_OPENS =
      text("--add-opens", "M/P=TARGET", "Open a package.").repeatable();
  static final RunOption ADD_EXPORTS =
      text("--add-exports", "M/P=TARGET", "Export a package.").repeatable();
  static final RunOption ADD_READS =
      text("--add-reads", "M=TARGET", "Let a module read another.").repeatable();
  static final RunOption DELEGATION =
      text("--delegation", "ORDER", "layer, parent-first or child-first.");
  static final RunOption EXT_DIRS =
      text("--ext-dirs", "DIRS", "Directories of jars for the platform (extension) loader.")
          .repeatable();
  static final RunOption ALLOW_ALL = flag("--allow-all", "Lift the policy of every layer.");

  static {
    for (Map.Entry<String, Boolean> key : RunRequest.policyKeys().entrySet()) {
      for (String prefix : List.of("--allow-", "--deny-")) {
        String name = prefix + key.getKey();
        RunOption row = key.getValue() ? text(name, "VALUE", "") : flag(name, "");
        row.repeatable().policyKey = key.getKey();
      }
    }
  }

  /** The rows above, which choose layers. The commands that only plan take them too. */
  static final List<RunOption> SELECTION = Collections.unmodifiableList(new ArrayList<>(ROWS));

  static final RunOption LEARN =
      path(
          "--learn",
          "FILE",
          "Run trusted code unconfined, and write the configuration that it needs.");
  static final RunOption NO_CACHE = flag("--no-cache", "Neither use nor fill the launch cache.");

  /** In the order of the help. */
  static final List<RunOption> ALL = Collections.unmodifiableList(ROWS);

  final List<String> names;

  /** Stands for the value in the help. Null if the option takes none. */
  final @Nullable String label;

  final boolean takesPath;
  final String help;
  private boolean repeatable;
  private @Nullable String policyKey;

  private RunOption(String names, @Nullable String label, boolean takesPath, String help) {
    this.names = List.of(names.split(" ", -1));
    this.label = label;
    this.takesPath = takesPath;
    this.help = help;
  }

  private static RunOption flag(String names, String help) {
    return add(new RunOption(names, null, false, help));
  }

  private static RunOption text(String names, String label, String help) {
    return add(new RunOption(names, label, false, help));
  }

  private static RunOption path(String names, String label, String help) {
    return add(new RunOption(names, label, true, help));
  }

  private static RunOption add(RunOption row) {
    ROWS.add(row);
    for (String name : row.names) {
      BY_NAME.put(name, row);
    }
    return row;
  }

  private RunOption repeatable() {
    repeatable = true;
    return this;
  }

  static @Nullable RunOption named(String name) {
    return BY_NAME.get(name);
  }

  /** Returns the names of the options that take a value. */
  static List<String> namesWithValue() {
    List<String> names = new ArrayList<>();
    for (RunOption row : ROWS) {
      if (row.takesValue()) {
        names.addAll(row.names);
      }
    }
    return names;
  }

  boolean takesValue() {
    return label != null;
  }

  boolean isRepeatable() {
    return repeatable;
  }

  /** Returns the key of a policy that this flag allows or denies, if it is such a flag. */
  @Nullable String policyKey() {
    return policyKey;
  }

  boolean denies() {
    return names.get(0).startsWith("--deny-");
  }

  @Override
  public String toString() {
    return names.get(names.size() - 1);
  }
}
