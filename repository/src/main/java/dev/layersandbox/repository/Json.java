package dev.layersandbox.repository;

import jakarta.json.JsonException;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import jakarta.json.JsonString;
import jakarta.json.spi.JsonProvider;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Function;

/** Reads the store's small JSON files. */
final class Json {
  /** Not through the context class loader, which may be a guest's. */
  static final JsonProvider PROVIDER =
      ServiceLoader.load(JsonProvider.class, Json.class.getClassLoader())
          .findFirst()
          .orElseGet(JsonProvider::provider);

  private Json() {}

  static <T> T read(Path file, Function<JsonObject, T> reader) {
    try (InputStream in = new FileInputStream(file.toFile());
        JsonReader json = PROVIDER.createReader(in)) {
      return reader.apply(json.readObject());
    } catch (IOException | JsonException | IllegalArgumentException | ClassCastException e) {
      throw new RepositoryException(file + " is damaged (" + e.getMessage() + ")", e);
    }
  }

  static List<String> strings(JsonObject object, String key) {
    return object.containsKey(key)
        ? object.getJsonArray(key).getValuesAs(JsonString::getString)
        : List.of();
  }
}
