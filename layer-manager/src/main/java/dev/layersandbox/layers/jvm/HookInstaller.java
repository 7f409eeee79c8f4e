package dev.layersandbox.layers.jvm;

import dev.layersandbox.layers.LayerException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Puts hooks into the JDK's classes, all of them or none. */
public final class HookInstaller {
  static final ThreadLocal<LaunchHooks> LAUNCH = new ThreadLocal<>();

  private HookInstaller() {}

  /**
   * Lets a launch begin the work for the table that it will install next. Its hooks must all be
   * able to do nothing, as one that stands in for a call cannot.
   */
  public static void prepare(List<Hook> table) {
    LaunchHooks launch = LAUNCH.get();
    if (launch != null) {
      launch.prepare(applicable(table), false);
    }
  }

  /**
   * Installs a table.
   *
   * @throws LayerException if any hook cannot be confirmed
   */
  public static void install(List<Hook> table) {

    LaunchHooks launch = LAUNCH.get();
    List<Hook> hooks = applicable(table);
    Set<String> failures = launch == null ? Retransformation.install(hooks) : launch.install(hooks);
    if (!failures.isEmpty()) {
      throw new LayerException(
          "the policy cannot be enforced on Java "
              + Runtime.version()
              + ", so nothing was started"
              + "\n  no hook  "
              + String.join("\n  no hook  ", failures)
              + "\n  fix      use JDK 9, 11, 17, 21 or 25, or give every layer the policy \"all\"");
    }
  }

  private static List<Hook> applicable(List<Hook> table) {
    List<Hook> hooks = new ArrayList<>();
    for (Hook hook : table) {
      if (hook.applies()) {
        hooks.add(hook);
      }
    }
    return hooks;
  }
}
