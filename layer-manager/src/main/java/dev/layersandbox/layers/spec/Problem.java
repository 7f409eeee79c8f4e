package dev.layersandbox.layers.spec;

import dev.layersandbox.layers.LayerException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One message: a headline with the place and the cause, then labelled evidence and a remedy. */
public final class Problem {
  private final String headline;
  private final List<Map.Entry<String, String>> details = new ArrayList<>();
  boolean ofThisJvm;

  /** The place is a file position or a flag, or empty for a spec built in code. */
  public Problem(String place, String cause) {
    this.headline = place.isEmpty() ? cause : place + ": " + cause;
  }

  public Problem with(String label, Object text) {
    details.add(Map.entry(label, text.toString()));
    return this;
  }

  public Problem fix(String remedy) {
    return with("fix", remedy);
  }

  /** Gives a remedy that is an option of the JVM, which {@code run} supplies by itself. */
  public Problem fixByStartingWith(String jvmOption) {
    ofThisJvm = true;
    return fix("start it with " + jvmOption);
  }

  /** Suggests the candidate that {@code typed} most likely misspells, or else lists a few. */
  public Problem suggest(String typed, Collection<String> candidates) {
    String closest = closest(typed, candidates);
    if (!closest.isEmpty()) {
      return with("did you mean", closest + "?");
    }
    return candidates.isEmpty() || candidates.size() > 16
        ? this
        : with("choose from", String.join(", ", candidates));
  }

  /** Returns the candidate within a few edits of {@code typed}, or the empty string. */
  public static String closest(String typed, Collection<String> candidates) {
    String best = "";
    int bound = Math.min(3, 1 + typed.length() / 4) + 1;
    for (String candidate : candidates) {
      if (Math.abs(candidate.length() - typed.length()) < bound && typed.length() < 256) {
        int distance = edits(typed.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
        if (distance < bound) {
          bound = distance;
          best = candidate;
        }
      }
    }
    return best;
  }

  private static int edits(String from, String to) {
    int[] row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }

  public LayerException exception() {
    return new LayerException(toString());
  }

  @Override
  public String toString() {
    int width = 0;
    for (Map.Entry<String, String> detail : details) {
      width = Math.max(width, detail.getKey().length());
    }
    StringBuilder text = new StringBuilder(headline);
    for (Map.Entry<String, String> detail : details) {
      text.append("\n  ").append(detail.getKey());
      for (int column = detail.getKey().length(); column < width + 2; column++) {
        text.append(' ');
      }
      text.append(detail.getValue());
    }
    // Names come from files and jars, and must not steer a terminal.
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) != '\n'
          && !Character.isSurrogate(text.charAt(i))
          && Printable.steers(text.charAt(i))) {
        text.setCharAt(i, '?');
      }
    }
    String all = text.toString();
    return all.contains("://") ? Remote.withoutSecrets(all) : all;
  }
}
