package dev.layersandbox.layers.compare;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The program run both ways. Immutable. */
public final class TrialRuns {
  public final Trial classic;
  public final Trial layered;

  public TrialRuns(Trial classic, Trial layered) {
    this.classic = classic;
    this.layered = layered;
  }

  /** Whether the output or the exit status differs. Which classes are loaded may vary by itself. */
  public boolean differ() {
    return classic.status != layered.status
        || classic.timedOut != layered.timedOut
        || !classic.out.sameAs(layered.out)
        || !classic.err.sameAs(layered.err);
  }

  public boolean timedOut() {
    return classic.timedOut || layered.timedOut;
  }

  /** Returns lines of output and names of classes, under headings. No list is empty. */
  public Map<String, List<String>> differences() {
    Map<String, List<String>> all = new LinkedHashMap<>();
    addOutput("stdout", classic.out, layered.out, all);
    addOutput("stderr", classic.err, layered.err, all);
    List<String> moved = new ArrayList<>();
    classic.classes.forEach(
        (name, jars) -> {
          Set<Path> inLayers = layered.classes.getOrDefault(name, jars);
          if (!inLayers.equals(jars)) {
            moved.add(name + ": classic " + fileNames(jars) + ", layered " + fileNames(inLayers));
          }
        });
    all.put("classes from other jars", moved);
    all.put("classes, classic only", onlyIn(classic, layered));
    all.put("classes, layered only", onlyIn(layered, classic));
    all.values().removeIf(List::isEmpty);
    return all;
  }

  private static void addOutput(
      String stream, Output classic, Output layered, Map<String, List<String>> all) {
    List<String> onlyClassic = classic.linesNotIn(layered);
    List<String> onlyLayered = layered.linesNotIn(classic);
    all.put(stream + ", classic only", onlyClassic);
    all.put(stream + ", layered only", onlyLayered);
    if (onlyClassic.isEmpty() && onlyLayered.isEmpty() && !classic.sameAs(layered)) {
      all.put(
          stream,
          List.of(
              "differs in the order of its lines, in bytes that are no text, or after its first megabyte"));
    }
  }

  private static String fileNames(Set<Path> jars) {
    return jars.stream()
        .map(jar -> String.valueOf(jar.getFileName()))
        .collect(Collectors.joining(" and "));
  }

  private static List<String> onlyIn(Trial one, Trial other) {
    List<String> names = new ArrayList<>(one.classes.keySet());
    names.removeIf(other.classes::containsKey);
    return names;
  }
}
