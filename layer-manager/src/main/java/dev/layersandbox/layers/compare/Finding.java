package dev.layersandbox.layers.compare;

import java.util.Locale;

/** One thing that a comparison found. Immutable. Its texts come from jars, and are not escaped. */
public final class Finding {
  /** The gravest comes first. */
  public enum Severity {
    FAILS,
    DIFFERS,
    /** The same in both worlds, and often in code that is never reached. */
    WARNING,
    /** Works on today's class path, and would not with its jars as modules. */
    AS_MODULES,
    NOTE
  }

  /** Within one severity, the more telling comes first. */
  public enum Kind {
    PLAN,
    LINKAGE,
    INVISIBLE,
    INACCESSIBLE,
    OTHER_JAR,
    SERVICE,
    SHADOWED,
    SPLIT_PACKAGE,
    IDENTICAL_COPY,
    UNREADABLE
  }

  /** The world in which it happens. */
  public enum Where {
    CLASSIC,
    LAYERED,
    BOTH
  }

  public final Severity severity;
  public final Kind kind;
  public final Where where;

  /** What holds for every finding like it in the jar. */
  public final String summary;

  /** The class, member, package or service. For a plan's problem its text, of several lines. */
  public final String subject;

  /** The simple name of what the JVM would throw, or empty. */
  public final String error;

  /** The method or class that refers to the subject, or empty. */
  public final String caller;

  /** May be empty. */
  public final String remedy;

  Finding(
      Severity severity,
      Kind kind,
      Where where,
      String summary,
      String subject,
      String error,
      String caller,
      String remedy) {
    this.severity = severity;
    this.kind = kind;
    this.where = where;
    this.summary = summary;
    this.subject = subject;
    this.error = error;
    this.caller = caller;
    this.remedy = remedy;
  }

  Finding(
      Severity severity, Kind kind, Where where, String summary, String subject, String remedy) {
    this(severity, kind, where, summary, subject, "", "", remedy);
  }

  /** Returns a severity, kind or world as JSON spells it. */
  public static String key(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Returns a line such as {@code fails (classic): NoSuchMethodError: ...}. */
  public String heading() {
    return key(severity)
        + (where == Where.BOTH ? "" : " (" + key(where) + ")")
        + ": "
        + (error.isEmpty() ? "" : error + ": ")
        + summary;
  }
}
