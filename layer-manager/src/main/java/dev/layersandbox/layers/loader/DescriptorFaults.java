package dev.layersandbox.layers.loader;

import dev.layersandbox.layers.jvm.Classes;
import dev.layersandbox.layers.jvm.ResolverRules;
import dev.layersandbox.layers.plan.PlannedModule;
import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/**
 * Reports, once each, the faults of explicit descriptors that show only when something is not
 * found. The search fails as under {@code java}, since the program may not mind.
 */
final class DescriptorFaults {
  private final LayerLoader loader;
  private final Set<String> reported = ConcurrentHashMap.newKeySet();

  DescriptorFaults(LayerLoader loader) {
    this.loader = loader;
  }

  void classNotFound(String name) {
    String packageName = Classes.packageOf(name);
    if (loader.plan.modules().isEmpty() || Prefetch.isCurrentThread() || !isUnowned(packageName)) {
      return;
    }
    for (PlannedModule module : loader.plan.modules()) {
      if (!module.descriptor.isAutomatic()
          && module.artifact().folders().contains(packageName.replace('.', '/'))
          && has(module, name.replace('.', '/') + ".class")) {
        Set<String> packages = new TreeSet<>(module.artifact().packages());
        packages.removeIf(other -> !isUnowned(other));
        if (packages.contains(packageName) && reported.add("packages " + module.name())) {
          report(
              module,
              "has class " + name + ", but its descriptor leaves that package out",
              "packages",
              packages);
        }
      }
    }
  }

  /** Frameworks swallow the error of a class whose supertype is in a module that is not read. */
  void supertypeRefused(IllegalAccessError error) {
    Matcher unread = ResolverRules.UNREAD_MODULE.matcher(String.valueOf(error.getMessage()));
    PlannedModule module = unread.find() ? loader.plan.module(unread.group(1)) : null;
    if (module != null
        && !Prefetch.isCurrentThread()
        && reported.add("requires " + module.name() + " " + unread.group(2))) {
      report(
          module,
          "extends a type of " + unread.group(2) + ", but does not require it",
          "requires",
          Set.of(unread.group(2)));
    }
  }

  private boolean isUnowned(String packageName) {
    return loader.plan.route(packageName).module() == null
        && loader.outerOwner(packageName) == null;
  }

  void resourceNotFound(String name) throws IOException {
    PlannedModule module = loader.ownModule(Resources.packageOf(name));
    if (module == null
        || reported.contains("opens " + module.name())
        || !has(module, name)
        || !isAskedBy(module)
        || !reported.add("opens " + module.name())) {
      return;
    }
    Set<String> packages = new TreeSet<>();
    try (Stream<String> entries = loader.archive(module.artifact()).list()) {
      entries
          .filter(entry -> !entry.endsWith("/") && !entry.endsWith(".class"))
          .forEach(entry -> packages.add(Resources.packageOf(entry)));
    }
    packages.retainAll(module.descriptor.packages());
    report(
        module,
        "asked a class loader for its own " + name + ", but does not open that package",
        "opens",
        packages);
  }

  /** Anyone else is meant to be refused. */
  private static boolean isAskedBy(PlannedModule module) {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .map(StackWalker.StackFrame::toStackTraceElement)
                    .dropWhile(
                        frame ->
                            frame.getClassName().startsWith("dev.layersandbox.layers.")
                                || "java.base".equals(frame.getModuleName()))
                    .limit(1)
                    .anyMatch(frame -> module.name().equals(frame.getModuleName())));
  }

  private boolean has(PlannedModule module, String entry) {
    try {
      return loader.archive(module.artifact()).find(entry) != null;
    } catch (IOException unreadable) {
      return false;
    }
  }

  private void report(PlannedModule module, String fault, String key, Set<String> items) {
    loader.report(
        module.withOverride(
            "warning", "module " + module + " in " + loader.plan.name + " " + fault, key, items));
  }
}
