package dev.layersandbox.layers.spec;

import jakarta.json.JsonException;
import jakarta.json.spi.JsonProvider;
import jakarta.json.stream.JsonLocation;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParser.Event;
import jakarta.json.stream.JsonParsingException;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;

/** A JSON value that knows its place in the file, which JSON-P's own tree forgets. */
final class JsonNode {
  private static final int MAX_DEPTH = 32;

  static final JsonProvider JSON = provider();

  final Event kind;
  final String place;

  /** The text of a string or a number. */
  final String text;

  final List<JsonNode> items = new ArrayList<>();
  final Map<String, JsonNode> members = new LinkedHashMap<>();
  private final Map<String, String> keyPlaces = new LinkedHashMap<>();

  private JsonNode(Event kind, String place, String text) {
    this.kind = kind;
    this.place = place;
    this.text = text;
  }

  /** Names Parsson, since a search for providers is slow. */
  private static JsonProvider provider() {
    // Not the context class loader, which may be a guest's.
    ClassLoader loader = JsonNode.class.getClassLoader();
    try {
      return Class.forName("org.eclipse.parsson.JsonProviderImpl", true, loader)
          .asSubclass(JsonProvider.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException absentOrNotExported) {
      return ServiceLoader.load(JsonProvider.class, loader)
          .findFirst()
          .orElseGet(JsonProvider::provider);
    }
  }

  /** Repeated keys go to {@code problems}; text that is not JSON is thrown at once. */
  static JsonNode parse(byte[] content, String file, Problems problems) {
    String source = decode(content);
    try (JsonParser parser = JSON.createParser(new StringReader(source))) {
      JsonNode root = new Reader(parser, source, file, problems).value(parser.next(), 0);
      if (parser.hasNext()) {
        throw new JsonParsingException("more text follows the first value", parser.getLocation());
      }
      return root;
    } catch (JsonParsingException e) {
      JsonLocation at = e.getLocation();
      // At the end of the text, the parser counts some of it twice.
      long column =
          at.getStreamOffset() < source.length()
              ? Math.max(1, at.getColumnNumber())
              : source.length() - Math.max(source.lastIndexOf('\n'), source.lastIndexOf('\r'));
      throw new Problem(file + ":" + at.getLineNumber() + ":" + column, "this is not valid JSON")
          .with("cause", String.valueOf(e.getMessage()).replaceAll(" at \\(line no=[^)]*\\)", ""))
          .with(
              "note",
              "JSON has double quotes, doubled backslashes, no comments and no comma before ] or }")
          .exception();
    } catch (JsonException e) {
      throw new Problem(file, "this is not valid JSON")
          .with("cause", String.valueOf(e.getMessage()))
          .exception();
    }
  }

  /** UTF-16 is what PowerShell writes. It shows in a byte order mark or in a zero byte. */
  private static String decode(byte[] bytes) {
    Charset charset = StandardCharsets.UTF_8;
    if (bytes.length > 1 && (bytes[0] == 0 || bytes[0] == (byte) 0xFE)) {
      charset = StandardCharsets.UTF_16BE;
    } else if (bytes.length > 1 && (bytes[1] == 0 || bytes[0] == (byte) 0xFF)) {
      charset = StandardCharsets.UTF_16LE;
    }
    String text = new String(bytes, charset);
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  String placeOfKey(String key) {
    return Objects.requireNonNull(keyPlaces.get(key));
  }

  /** Says what this is, for a message about what it should have been. */
  String description() {
    switch (kind) {
      case START_OBJECT:
        return "an object";
      case START_ARRAY:
        return "a list";
      case VALUE_STRING:
        return "the string \"" + text + "\"";
      case VALUE_NUMBER:
        return "the number " + text;
      default:
        return text;
    }
  }

  private static final class Reader {
    private final JsonParser parser;
    private final String source;
    private final String file;
    private final Problems problems;

    Reader(JsonParser parser, String source, String file, Problems problems) {
      this.parser = parser;
      this.source = source;
      this.file = file;
      this.problems = problems;
    }

    JsonNode value(Event event, int depth) {
      JsonNode node = token(event);
      if (depth > MAX_DEPTH) {
        throw new Problem(node.place, "values nest deeper than the limit of " + MAX_DEPTH)
            .exception();
      }
      if (event == Event.START_ARRAY) {
        for (Event next = parser.next(); next != Event.END_ARRAY; next = parser.next()) {
          node.items.add(value(next, depth + 1));
        }
      } else if (event == Event.START_OBJECT) {
        for (Event next = parser.next(); next != Event.END_OBJECT; next = parser.next()) {
          JsonNode key = token(next);
          node.members.putIfAbsent(key.text, value(parser.next(), depth + 1));
          String first = node.keyPlaces.putIfAbsent(key.text, key.place);
          if (first != null) {
            problems
                .error(key.place, "key \"" + key.text + "\" is repeated")
                .with("first at", first)
                .fix("merge the two, or remove one");
          }
        }
      }
      return node;
    }

    /** The parser reports where a token ends; people look for where it starts. */
    private JsonNode token(Event event) {
      boolean quoted = event == Event.KEY_NAME || event == Event.VALUE_STRING;
      String text = "{";
      if (quoted || event == Event.VALUE_NUMBER) {
        text = parser.getString();
      } else if (event.name().startsWith("VALUE_")) {
        text = event.name().substring("VALUE_".length()).toLowerCase(Locale.ROOT);
      }
      JsonLocation end = parser.getLocation();
      int width = quoted ? widthOfString((int) end.getStreamOffset()) : text.length();
      long column = Math.max(1, end.getColumnNumber() - width);
      String place = file + ":" + end.getLineNumber() + ":" + column;
      if (text.indexOf('\uFFFD') >= 0) {
        problems
            .error(place, "\"" + text + "\" has bytes that are not UTF-8")
            .fix("save the file as UTF-8");
      }
      return new JsonNode(event, place, text);
    }

    /** Escapes make a string wider than its text. Every quote within it follows a backslash. */
    private int widthOfString(int end) {
      int start = source.lastIndexOf('"', end - 2);
      while (start > 0 && source.charAt(start - 1) == '\\') {
        start = source.lastIndexOf('"', start - 1);
      }
      return end - start;
    }
  }
}
