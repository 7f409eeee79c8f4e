package dev.layersandbox.layers.trace;

import dev.layersandbox.layers.spec.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A trace for people to read. */
final class TraceText {
  private static final int MOST_OTHER_LOADERS = 20;

  private final StringBuilder text = new StringBuilder();

  TraceText(Trace trace) {
    line(
        "Trace of "
            + String.join(", ", trace.searches.patterns.all)
            + " on JDK "
            + Runtime.version());
    timeline(trace);
    totals(trace);
    line("");
    line("What this JDK does not report");
    trace.limits().forEach(limit -> line("  " + limit));
    line("");
    for (String pattern : trace.searches.patterns.neverAskedFor()) {
      line("Never asked for: " + pattern);
    }
    line(
        trace.programStarted()
            ? "The program ended with status " + trace.programStatus + "."
            : "The program could not be started.");
  }

  private void timeline(Trace trace) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("ms", "thread", "class", "loader", "step"));
    for (Event event : trace.events) {
      rows.add(
          List.of(
              millis(event.time - trace.searches.origin),
              event.thread.get(),
              event.className,
              event.loader.get(),
              (event.fromJvm ? "JVM: " : "") + wording(event.step, event.detail)));
    }
    if (rows.size() > 1) {
      table(rows, "rllll");
    }
  }

  private static String wording(String step, String detail) {
    switch (step) {
      case "request":
        return "is asked for the class";
      case "already-loaded":
        return "already loaded? yes";
      case "not-loaded":
        return "already loaded? no";
      case "not-in-jdk":
        return "the JDK has no " + (detail.isEmpty() ? "unnamed package" : "package " + detail);
      case "ask-outside":
        return detail.isEmpty()
            ? "is asked last"
            : "is asked, since module " + detail + " has the package";
      case "ask":
        return "has its turn";
      case "look":
        return "looks in " + detail;
      case "miss":
        return "not there";
      case "define":
        return "has defined it";
      case "return":
        return "returns the class of " + detail;
      case "throw":
        return "throws " + detail;
      case "not-found":
        return "finds nothing";
      case "load":
        return "load from " + detail;
      case "verify":
        return "link: verify";
      case "verified":
        return "link: verified";
      case "verify-failed":
        return ("link: verification failed " + detail).trim();
      case "resolve":
        return "resolve its reference to " + detail;
      case "resolved-by":
        return "resolve a reference from " + detail;
      default:
        return detail.isEmpty() ? step : step + " (" + detail + ")";
    }
  }

  private void totals(Trace trace) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("loader", "requests", "classes found", "delegating ms", "finding ms"));
    trace.searches.totals.forEach(
        (name, totals) ->
            rows.add(
                List.of(
                    name,
                    String.valueOf(totals.requests),
                    String.valueOf(totals.found.size()),
                    millis(totals.delegatingNanos),
                    millis(totals.findingNanos))));
    List<JvmLoaders.Loader> others = trace.lifecycles.loaders.others;
    others.stream()
        .limit(MOST_OTHER_LOADERS)
        .forEach(
            other -> rows.add(List.of(other.name, "-", String.valueOf(other.classes), "-", "-")));
    table(rows, "lrrrr");
    if (others.size() > MOST_OTHER_LOADERS) {
      line("and " + (others.size() - MOST_OTHER_LOADERS) + " more, which --json lists");
    }
  }

  /** Each letter says whether its column keeps to the left or the right. */
  private void table(List<List<String>> rows, String sides) {
    StringBuilder format = new StringBuilder();
    for (int i = 0; i < sides.length(); i++) {
      int column = i;
      int width = rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(1);
      boolean left = sides.charAt(i) == 'l';
      format.append(i == 0 ? "%" : "  %");
      format.append(left && i == sides.length() - 1 ? "" : (left ? "-" : "") + Math.min(width, 60));
      format.append('s');
    }
    line("");
    rows.forEach(row -> line(String.format(format.toString(), row.toArray())));
  }

  private void line(String line) {
    text.append(new Problem("", line.replace('\n', '?'))).append('\n');
  }

  private static String millis(long nanos) {
    return String.format(Locale.ROOT, "%.3f", nanos / 1e6);
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
