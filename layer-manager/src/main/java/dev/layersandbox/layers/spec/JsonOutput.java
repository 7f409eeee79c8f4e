package dev.layersandbox.layers.spec;

import jakarta.json.JsonWriter;
import jakarta.json.stream.JsonGenerator;
import java.io.StringWriter;
import java.util.Map;

/** Writes configurations. */
public final class JsonOutput {
  private JsonOutput() {}

  /** Values are strings, booleans, lists and maps. */
  public static String pretty(Map<String, Object> object) {
    StringWriter text = new StringWriter();
    try (JsonWriter writer =
        JsonNode.JSON
            .createWriterFactory(Map.of(JsonGenerator.PRETTY_PRINTING, true))
            .createWriter(text)) {
      writer.write(JsonNode.JSON.createObjectBuilder(object).build());
    }
    return Printable.lines(text + "\n");
  }

  /** The same on one line. */
  public static String compact(Map<String, Object> object) {
    StringWriter text = new StringWriter();
    try (JsonWriter writer = JsonNode.JSON.createWriter(text)) {
      writer.write(JsonNode.JSON.createObjectBuilder(object).build());
    }
    return text.toString();
  }
}
