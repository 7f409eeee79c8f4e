package dev.layersandbox.layers.graph;

import dev.layersandbox.layers.spec.Printable;
import java.util.ArrayDeque;
import java.util.Deque;

/** Writes elements. It takes no markup, so all text and every attribute value is escaped. */
final class Html {
  private final StringBuilder markup = new StringBuilder();
  private final Deque<String> open = new ArrayDeque<>();

  /** {@code attributes} are names and values in turn. One with an empty value is left out. */
  Html open(String tag, String... attributes) {
    markup.append('<').append(tag);
    for (int i = 0; i + 1 < attributes.length; i += 2) {
      if (!attributes[i + 1].isEmpty()) {
        markup.append(' ').append(attributes[i]).append("=\"");
        text(attributes[i + 1]);
        markup.append('"');
      }
    }
    markup.append('>');
    open.push(tag);
    return this;
  }

  Html close() {
    markup.append("</").append(open.pop()).append(">\n");
    return this;
  }

  Html element(String tag, String text, String... attributes) {
    return open(tag, attributes).text(text).close();
  }

  Html text(String text) {
    markup.append(
        Printable.of(text)
            .replace("&", "&amp;")
            .replace("<", "&lt;")
            .replace(">", "&gt;")
            .replace("\"", "&quot;"));
    return this;
  }

  @Override
  public String toString() {
    return markup.toString();
  }
}
