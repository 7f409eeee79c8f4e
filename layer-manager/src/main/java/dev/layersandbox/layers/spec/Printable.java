package dev.layersandbox.layers.spec;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps names from files and jars from steering a terminal or reordering the text around them. */
public final class Printable {
  private static final Pattern STEERING =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}\\x{FFFE}\\x{FFFF}]");

  private Printable() {}

  /** Spells controls, line breaks and invisible characters as Java and JSON escape them. */
  public static String of(String name) {
    return STEERING
        .matcher(name)
        .replaceAll(found -> Matcher.quoteReplacement(spell(found.group())));
  }

  /** The same, but keeps the line feeds. */
  public static String lines(String text) {
    String[] lines = text.split("\n", -1);
    for (int i = 0; i < lines.length; i++) {
      lines[i] = of(lines[i]);
    }
    return String.join("\n", lines);
  }

  private static String spell(String character) {
    StringBuilder escapes = new StringBuilder();
    character.chars().forEach(unit -> escapes.append(String.format("\\u%04x", unit)));
    return escapes.toString();
  }
}
