package dev.layersandbox.layers.spec;

/** Keeps names from files and jars from steering a terminal or reordering the text around them. */
public final class Printable {
  private Printable() {}

  /** Spells controls, line breaks and invisible characters as Java and JSON escape them. */
  public static String of(String name) {
    return lines(name).replace("\n", spell('\n'));
  }

  /** The same, but keeps the line feeds. */
  public static String lines(String text) {
    StringBuilder printable = new StringBuilder();
    for (int character : text.codePoints().toArray()) {
      for (char unit : Character.toChars(character)) {
        if (character != '\n' && steers(character)) {
          printable.append(spell(unit));
        } else {
          printable.append(unit);
        }
      }
    }
    return printable.toString();
  }

  static boolean steers(int character) {
    int type = Character.getType(character);
    return type == Character.CONTROL
        || type == Character.FORMAT
        || type == Character.SURROGATE
        || type == Character.LINE_SEPARATOR
        || type == Character.PARAGRAPH_SEPARATOR;
  }

  private static String spell(char unit) {
    return "\\u" + Integer.toHexString(0x10000 | unit).substring(1);
  }
}
