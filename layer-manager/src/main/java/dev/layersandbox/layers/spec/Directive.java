package dev.layersandbox.layers.spec;

import java.util.List;

/** An add-opens, add-exports or add-reads, in the syntax of the {@code java} launcher. */
public final class Directive {
  public static final String ALL_UNNAMED = "ALL-UNNAMED";

  /** What the directive adds. */
  public enum Kind {
    OPENS,
    EXPORTS,
    READS
  }

  public final Kind kind;
  public final String module;

  /** Empty for {@link Kind#READS}. */
  public final String packageName;

  public final List<String> targets;
  public final String place;

  private Directive(
      Kind kind, String module, String packageName, List<String> targets, String place) {
    this.kind = kind;
    this.module = module;
    this.packageName = packageName;
    this.targets = targets;
    this.place = place;
  }

  public static Directive parse(Kind kind, String text, String place) {
    String[] sides = text.split("=", -1);
    String[] source = sides[0].split("/", -1);
    List<String> targets = List.of(sides[sides.length - 1].split(",", -1));
    boolean valid = sides.length == 2 && source.length == (kind == Kind.READS ? 1 : 2);
    for (String name : source) {
      valid &= Entry.isDottedName(name);
    }
    for (String target : targets) {
      valid &= target.equals(ALL_UNNAMED) || Entry.isDottedName(target);
    }
    if (!valid) {
      String form = kind == Kind.READS ? "module=target" : "module/package=target";
      throw new IllegalArgumentException(
          "\""
              + text
              + "\" is not of the form "
              + form
              + "\n  note  a target is a module or "
              + ALL_UNNAMED);
    }
    return new Directive(kind, source[0], kind == Kind.READS ? "" : source[1], targets, place);
  }
}
