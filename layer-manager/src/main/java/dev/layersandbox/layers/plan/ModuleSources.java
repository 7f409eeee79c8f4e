package dev.layersandbox.layers.plan;

import dev.layersandbox.layers.spec.Entry;
import dev.layersandbox.layers.spec.Problems;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one loader was given to make modules from, before any repository is searched for more. */
final class ModuleSources {
  /** Files and pinned versions, by module name. These win over a parent's module. */
  final Map<String, Listed> given = new LinkedHashMap<>();

  /** Modules that the loader must define itself, with the place that says so. */
  final Map<String, String> listed = new LinkedHashMap<>();

  /** Modules that must be visible, here or in a parent: the main, and added modules. */
  final Map<String, String> needed = new LinkedHashMap<>();

  /** Jars without a descriptor. Each joins the class path unless something names it as a module. */
  final List<Listed> plain = new ArrayList<>();

  /** The names on the module path. */
  final List<String> observable = new ArrayList<>();

  /** Whether a file on the module path is unreadable, and so may be any module that is missing. */
  boolean hasUnreadable;

  final EntryReader reader;
  private final Problems problems;

  ModuleSources(EntryReader reader, Problems problems) {
    this.reader = reader;
    this.problems = problems;
  }

  /** Adds an entry of {@code modules} or {@code platform}. */
  void list(Entry entry) {
    boolean named = entry.kind == Entry.Kind.MODULE;
    if (named && entry.version().isEmpty()) {
      listed.putIfAbsent(entry.moduleName(), entry.place);
      return;
    }
    for (Listed found : reader.read(entry, true)) {
      String name = found.artifact.name();
      Listed earlier = given.get(name);
      if (found.isPlain() && !named) {
        plain.add(found);
      } else if (earlier != null && !Catalog.isSame(earlier.artifact, found.artifact)) {
        conflict(earlier, found);
      } else {
        given.put(name, found);
        listed.putIfAbsent(name, entry.place);
      }
    }
  }

  /** Adds an element of the module path, where the first element that has a name wins. */
  void observe(Entry element) {
    Map<String, Listed> here = new LinkedHashMap<>();
    int errorsBefore = problems.errorCount();
    List<Listed> readable = reader.read(element, true);
    hasUnreadable |= problems.errorCount() > errorsBefore;
    for (Listed found : readable) {
      String name = found.artifact.name();
      observable.add(name);
      if (found.isPlain()) {
        plain.add(found);
        continue;
      }
      Listed earlier = here.putIfAbsent(name, found);
      if (earlier != null && !Catalog.isSame(earlier.artifact, found.artifact)) {
        conflict(earlier, found);
      }
      given.putIfAbsent(name, found);
    }
  }

  /** Returns the first plain jar that would have this name as an automatic module. */
  @Nullable Listed plainNamed(String name) {
    for (Listed jar : plain) {
      if (!jar.artifact.isDirectory() && jar.artifact.name().equals(name)) {
        return jar;
      }
    }
    return null;
  }

  private void conflict(Listed first, Listed second) {
    problems
        .error(second.place, "module " + second.artifact.name() + " is given twice")
        .with("as", first.artifact + " from " + first.artifact.path())
        .with("and as", second.artifact + " from " + second.artifact.path())
        .fix("keep one, or give each a layer of its own");
  }
}
