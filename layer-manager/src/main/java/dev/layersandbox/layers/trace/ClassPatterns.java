package dev.layersandbox.layers.trace;

import dev.layersandbox.layers.spec.Problem;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The classes to follow: whole names, and beginnings that end in a star. */
public final class ClassPatterns {
  final List<String> all;
  private final Set<String> unseen;

  public ClassPatterns(List<String> patterns) {
    for (String pattern : patterns) {
      if (!pattern.matches("[^*/]+\\*?|\\*")) {
        throw new Problem("--class", "\"" + pattern + "\" is not a class name or a pattern")
            .fix("write com.x.Main, com.x.Main$Inner or com.x.*")
            .exception();
      }
    }
    unseen = new LinkedHashSet<>(patterns);
    all = new ArrayList<>(unseen);
  }

  boolean matches(String className) {
    return all.stream().anyMatch(pattern -> matches(pattern, className));
  }

  private static boolean matches(String pattern, String className) {
    return pattern.endsWith("*")
        ? className.regionMatches(0, pattern, 0, pattern.length() - 1)
        : className.equals(pattern);
  }

  void askedFor(String className) {
    unseen.removeIf(pattern -> matches(pattern, className));
  }

  List<String> neverAskedFor() {
    return new ArrayList<>(unseen);
  }
}
