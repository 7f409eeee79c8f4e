package dev.layersandbox.layers.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.layersandbox.layers.compare.Comparison;
import dev.layersandbox.layers.compare.ComparisonText;
import dev.layersandbox.layers.compare.Finding;
import dev.layersandbox.layers.compare.Finding.Severity;
import dev.layersandbox.layers.compare.Finding.Where;
import dev.layersandbox.layers.compare.TrialRuns;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A comparison as one page that needs no script and no other file. */
public final class ComparisonPage {
  private static final String HEAD =
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          + "<meta http-equiv=\"Content-Security-Policy\""
          + " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
          + "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          + "<title>Classic and layered class loading</title>\n";

  private final Comparison comparison;
  private final @Nullable TrialRuns runs;
  private final Html html = new Html();
  private final HtmlFindings findings;

  private ComparisonPage(Comparison comparison, @Nullable TrialRuns runs) {
    this.runs = runs;
    this.comparison = comparison;
    this.findings = new HtmlFindings(html, comparison.jars);
  }

  public static String of(Comparison comparison, @Nullable TrialRuns runs) throws IOException {
    try (InputStream css = ComparisonPage.class.getResourceAsStream("page.css")) {
      String style = new String(Objects.requireNonNull(css).readAllBytes(), UTF_8);
      Html body = new ComparisonPage(comparison, runs).body();
      return HEAD + "<style>\n" + style + "</style>\n</head>\n" + body + "</html>\n";
    }
  }

  private Html body() {
    html.open("body");
    verdict();
    html.open("div", "class", "worlds");
    world("classic", "Classic", "One chain. The first jar that has a class wins.");
    new HtmlGraph(html, comparison.classic, jar -> findings.mark(jar, Where.CLASSIC)).classic();
    html.close();
    world("layered", "Layered", "Each layer sees its own jars and its parents'.");
    new HtmlGraph(html, comparison.layered, jar -> findings.mark(jar, Where.LAYERED)).layered();
    html.close().close();
    html.element(
        "p",
        "Arrows point to parents. Numbers give the class-path order, and modules have none."
            + " A marked jar links to its findings, or to those that name it if its outline is dashed.",
        "class",
        "hint");
    html.open("section", "id", "findings").element("h2", "Findings by jar");
    html.element(
        "p", comparison.jars.isEmpty() ? "None." : "The gravest come first.", "class", "hint");
    findings.write();
    absentClasses();
    return html.close().close();
  }

  private void world(String id, String title, String hint) {
    html.open("section", "id", id).element("h2", title).element("p", hint, "class", "hint");
  }

  private void verdict() {
    String style = comparison.count(Severity.FAILS) > 0 ? "fails" : differs() ? "differs" : "fine";
    html.open("header", "class", style);
    html.element("p", "Classic and layered class loading", "class", "hint");
    html.element("h1", headline());
    if (comparison.matters()) {
      findings.writeGravest();
    }
    html.open("ul", "class", "counts");
    for (Severity severity : Severity.values()) {
      long count = comparison.count(severity);
      html.open("li", "class", count == 0 ? "none" : Finding.key(severity));
      html.element("b", String.valueOf(count));
      html.element("span", HtmlFindings.word(severity), "class", "tag");
      html.element("small", meaning(severity)).close();
    }
    html.close();
    if (runs != null) {
      List<String> lines = ComparisonText.linesOf(runs);
      html.open("details", "class", "runs").open("summary").element("b", lines.get(0));
      html.text("classic " + runs.classic.summary() + "; layered " + runs.layered.summary())
          .close();
      lines.stream().skip(1).forEach(line -> html.element("pre", line));
      html.close();
    }
    html.close();
  }

  private boolean differs() {
    return comparison.matters() || (runs != null && runs.differ());
  }

  private String headline() {
    boolean classic = failsIn(Where.CLASSIC);
    boolean layered = failsIn(Where.LAYERED);
    if (classic && layered) {
      return "Something would fail in each world";
    } else if (classic) {
      return "Something would fail on the classic class path, and not in layers";
    } else if (layered) {
      return "Something would fail in layers, and not on the classic class path";
    }
    return differs()
        ? "No failure predicted, but the two worlds differ"
        : "Nothing found that would fail or differ";
  }

  private boolean failsIn(Where world) {
    return comparison.jars.stream()
        .flatMap(jar -> jar.findings.stream())
        .filter(finding -> finding.severity == Severity.FAILS)
        .anyMatch(finding -> finding.where == world || finding.where == Where.BOTH);
  }

  private static String meaning(Severity severity) {
    switch (severity) {
      case FAILS:
        return "An error when the code is reached";
      case DIFFERS:
        return "Other code or other providers";
      case WARNING:
        return "The same in both worlds";
      case AS_MODULES:
        return "Would break as a module";
      default:
        return "For information";
    }
  }

  private void absentClasses() {
    if (!comparison.absentClasses.isEmpty()) {
      html.open("details", "class", "jar note").open("summary");
      html.text("Classes that neither world has, which are usually optional ");
      html.element("span", String.valueOf(comparison.absentClasses.size()), "class", "tag");
      html.close().open("ul");
      comparison.absentClasses.forEach(name -> html.open("li").element("code", name).close());
      html.close().close();
    }
  }
}
