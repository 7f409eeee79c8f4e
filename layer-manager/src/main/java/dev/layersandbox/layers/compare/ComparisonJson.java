package dev.layersandbox.layers.compare;

import dev.layersandbox.layers.compare.Finding.Severity;
import dev.layersandbox.layers.spec.JsonOutput;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All of a comparison, as JSON. */
public final class ComparisonJson {
  private ComparisonJson() {}

  public static String of(Comparison comparison, @Nullable TrialRuns runs) {
    Map<String, Object> counts = new LinkedHashMap<>();
    for (Severity severity : Severity.values()) {
      counts.put(Finding.key(severity), comparison.count(severity));
    }
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("counts", counts);
    json.put("extensions", each(comparison.extensions, Path::toString));
    json.put("classPath", each(comparison.classPath, Path::toString));
    json.put("jars", each(comparison.jars, ComparisonJson::jar));
    json.put("absentClasses", comparison.absentClasses);
    if (runs != null) {
      Map<String, Object> both = new LinkedHashMap<>();
      both.put("differ", runs.differ());
      both.put("classic", trial(runs.classic));
      both.put("layered", trial(runs.layered));
      both.put("differences", runs.differences());
      json.put("runs", both);
    }
    return JsonOutput.pretty(json);
  }

  private static <T> List<Object> each(List<T> items, Function<T, Object> toJson) {
    return items.stream().map(toJson).collect(Collectors.toList());
  }

  private static Map<String, Object> jar(JarFindings jar) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("jar", jar.jar);
    json.put("path", jar.path);
    json.put("findings", each(jar.findings, ComparisonJson::finding));
    return json;
  }

  private static Map<String, Object> finding(Finding finding) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("severity", Finding.key(finding.severity));
    json.put("kind", Finding.key(finding.kind));
    json.put("where", Finding.key(finding.where));
    json.put("summary", finding.summary);
    json.put("subject", finding.subject);
    json.put("error", finding.error);
    json.put("caller", finding.caller);
    json.put("remedy", finding.remedy);
    json.values().removeIf(""::equals);
    return json;
  }

  private static Map<String, Object> trial(Trial trial) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("status", trial.status);
    json.put("timedOut", trial.timedOut);
    json.put("millis", trial.millis);
    json.put("classesLoaded", trial.classCount());
    json.put("stdout", trial.out.text);
    json.put("stderr", trial.err.text);
    return json;
  }
}
