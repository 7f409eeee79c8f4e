package dev.layersandbox.layers.trace;

import dev.layersandbox.layers.loader.SearchStep;
import dev.layersandbox.layers.loader.SearchStep.Kind;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the layers' loaders recorded. */
final class Searches {
  final Map<String, LoaderTotals> totals = new LinkedHashMap<>();
  ClassPatterns patterns;

  /** When the launcher began to start the layers. */
  long origin;

  boolean programStarted;

  private final Timeline timeline;

  /** By class name, each step that ended in a definition, followed by that definition. */
  private final Map<String, List<SearchStep>> definitions = new HashMap<>();

  private String requested = "";
  private @Nullable SearchStep previous;

  Searches(ClassPatterns patterns, Timeline timeline) {
    this.patterns = patterns;
    this.timeline = timeline;
  }

  void read(Path file) throws IOException {
    if (!Files.exists(file)) {
      return;
    }
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      while (true) {
        take(SearchStep.readFrom(in));
      }
    } catch (EOFException end) {
      // Every whole record has been taken.
    }
  }

  private void take(SearchStep step) {
    if (step.kind == Kind.MAIN) {
      origin = step.time;
      if (patterns.all.isEmpty() && !step.className.isEmpty()) {
        patterns = new ClassPatterns(List.of(step.className.replace('/', '.')));
      }
    } else if (step.kind == Kind.STARTED) {
      programStarted = true;
    } else {
      count(step);
      previous = step;
      if (patterns.matches(step.className)) {
        patterns.askedFor(step.className);
        String name = step.kind.name().toLowerCase(Locale.ROOT).replace('_', '-');
        timeline.add(
            new Event(
                step.time,
                () -> step.thread,
                step.className,
                () -> step.loader,
                name,
                step.detail,
                false));
      }
    }
  }

  private void count(SearchStep step) {
    LoaderTotals loader = totalsOf(step.loader);
    if (step.kind == Kind.REQUEST) {
      requested = step.loader;
      loader.requests++;
    }
    if (!step.loader.equals(requested)) {
      totalsOf(requested).delegatingNanos += step.nanos();
    }
    if (step.kind == Kind.LOOK || step.kind == Kind.ASK_OUTSIDE) {
      loader.findingNanos += step.nanos();
    }
    if (previous != null && step.kind == Kind.DEFINE) {
      loader.found.add(step.className);
      definitions
          .computeIfAbsent(step.className, name -> new ArrayList<>())
          .addAll(List.of(previous, step));
    } else if (previous != null && previous.kind == Kind.ASK_OUTSIDE && step.kind == Kind.RETURN) {
      totalsOf(step.detail).found.add(step.className);
    }
  }

  private LoaderTotals totalsOf(String loader) {
    return totals.computeIfAbsent(loader, name -> new LoaderTotals());
  }

  /** Returns the steps in which a layer's loader was defining a class of this name at this time. */
  List<SearchStep> defining(String className, long time) {
    List<SearchStep> pairs = definitions.getOrDefault(className, List.of());
    List<SearchStep> found = new ArrayList<>();
    for (int i = 0; i < pairs.size(); i += 2) {
      if (pairs.get(i).time <= time && time <= pairs.get(i + 1).time) {
        found.add(pairs.get(i));
      }
    }
    return found;
  }
}
