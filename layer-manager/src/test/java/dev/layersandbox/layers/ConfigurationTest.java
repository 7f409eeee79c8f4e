package dev.layersandbox.layers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a user is told about a faulty configuration. */
class ConfigurationTest extends Workspace {
  private static final String MISSPELLED =
      """
      {
        "layers": {
          "app": { "moduls": [] }
        }
      }
      """;
  private static final String UNKNOWN_KEY =
      """
      layers.json:3:14: layer "app": unknown key "moduls"
        did you mean  modules?\
      """;

  @Test
  void unknownKeyIsPlacedAndGetsASuggestion() throws IOException {
    assertThat(refusal(MISSPELLED)).isEqualTo(UNKNOWN_KEY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void byteOrderMarkAndCrLfLeavePlacesAsTheyAre(String encoding) throws IOException {
    Charset charset = Charset.forName(encoding);

    assertThat(refusal(("\uFEFF" + MISSPELLED.replace("\n", "\r\n")).getBytes(charset)))
        .isEqualTo(UNKNOWN_KEY);
    assertThat(refusal("\uFEFF{\"layer\": {}}".getBytes(charset)))
        .startsWith("layers.json:1:2: unknown key \"layer\"");
  }

  @Test
  void repeatedKeyNamesBothPlaces() throws IOException {
    assertThat(refusal("{\"layers\": {\n  \"a\": {},\n  \"a\": {}}}"))
        .isEqualTo(
            """
            layers.json:3:3: key "a" is repeated
              first at  layers.json:2:3
              fix       merge the two, or remove one\
            """);
  }

  @Test
  void everyWrongTypeIsReportedAtOnce() throws IOException {
    String json =
        """
        {"version": 2, "layers": {
        "a": {"modules": "lib"},
        "b": {"parents": [1, true, {}]},
        "c": {"main": ["x"], "properties": {"p": true}},
        "d": []
        }}
        """;
    assertThat(refusal(json))
        .isEqualTo(
            """
            layers.json:1:13: "version" must be the number 1, the format that this sandbox reads, not the number 2
            layers.json:2:18: layer "a": "modules" must be a list, not the string "lib"
              fix  write ["lib"]
            layers.json:3:19: layer "b": an item of "parents" must be a string, not the number 1
              fix  write "1"
            layers.json:3:22: layer "b": an item of "parents" must be a string, not true
              fix  write "true"
            layers.json:3:28: layer "b": an item of "parents" must be a string, not an object
            layers.json:4:15: layer "c": "main" must be a string, not a list
            layers.json:4:42: layer "c": property p must be a string, not true
              fix  write "true"
            layers.json:5:6: layer "d": a layer must be an object, not a list\
            """);
  }

  @Test
  void placeOfAStringWithEscapesIsItsOpeningQuote() throws IOException {
    assertThat(refusal("{\"layers\": {\"a\": {\"modules\": \"a\\\\b\\\"\\u0063\"}}}"))
        .startsWith("layers.json:1:30: ")
        .endsWith("write [\"a\\\\b\\\"c\"]");
  }

  @Test
  void placeIsRightWhereverTheParsersBufferEnds() throws IOException {
    for (int indent = 4080; indent < 4100; indent++) {
      assertThat(refusal("{\n" + " ".repeat(indent) + "\"a\\\\b\\\"c\": 1}"))
          .startsWith("layers.json:2:" + (indent + 1) + ": unknown key");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "modules": ["a b"]         | 2:13: layer "app": "a b" is not a module name[@version]
          "modules": ["a@"]          | 2:13: layer "app": "a@" is not a module name[@version]
          "modules": ["g::1"]        | 2:13: layer "app": "g::1" is not of the form group:artifact:version[:type[:classifier]]
          "opens": ["a=b"]           | 2:11: layer "app": "a=b" is not of the form module/package=target
          "reads": ["a/p=b"]         | 2:11: layer "app": "a/p=b" is not of the form module=target
          "main": "a/"               | 2:9: layer "app": "a/" is not of the form module or module/class
          "properties": {"": "x"}    | 2:20: layer "app": a property needs a name
          "parents": ["base"]        | 2:13: layer "app": there is no parent layer "base"
          "modules": ["lib"]         | 2:13: layer "app": module lib is not in any repository
          "classpath": ["no.jar"]    | 2:15: layer "app": no.jar does not exist
          """)
  void badValueIsPlaced(String member, String headline) throws IOException {
    String json = "{\"layers\": {\"app\": {\"policy\": \"all\",\n" + member + "}}}";
    assertThat(refusal(json).lines()).first().isEqualTo("layers.json:" + headline);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"layers": {},}    | 1:15
          {'layers': {}}     | 1:2
          {"layers" {}}      | 1:11
          // note            | 1:1
          {"a": "c:\\dir"}   | 1:11
          {"a": tru}         | 1:10
          {} {}              | 1:4
          {"layers": {       | 1:13
          {"layers": "ab     | 1:15
          {                  | 1:2
          x                  | 1:1
          """)
  void textThatIsNotJsonIsPlacedAtTheFault(String json, String place) throws IOException {
    assertThat(refusal(json))
        .startsWith("layers.json:" + place + ": this is not valid JSON\n  cause  ")
        .doesNotContain("line no=");
  }

  @Test
  void configurationCutShortAnywhereIsRefusedAsInvalid() throws IOException {
    String json = "{\"version\": 1, \"layers\": {\"a\": {\"modules\": [\"b\", true]}}}";
    for (int length = 1; length < json.length(); length++) {
      assertThat(refusal(json.substring(0, length)))
          .startsWith("layers.json:1:" + (length + 1) + ": this is not valid JSON");
    }
  }

  @Test
  void textInAnotherEncodingIsRefused() throws IOException {
    assertThat(refusal("{\"layers\": {\"café\": {}}}".getBytes(ISO_8859_1)))
        .isEqualTo(
            "layers.json:1:13: \"caf\uFFFD\" has bytes that are not UTF-8"
                + "\n  fix  save the file as UTF-8");
  }

  @Test
  void fileWithoutLayersIsRefused() throws IOException {
    assertThat(refusal("")).isEqualTo("layers.json: the configuration is empty");
    assertThat(refusal(" \n")).contains("this is not valid JSON");
    assertThat(refusal("{}")).startsWith("layers.json:1:1: the configuration has no layer\n");
    assertThat(refusal("[]"))
        .isEqualTo("layers.json:1:1: a configuration must be an object, not a list");
    assertThat(refusal(dir.resolve("none.json")))
        .isEqualTo("none.json: there is no such configuration file");
  }

  @Test
  void missingRepositoryIsPlaced() throws IOException {
    assertThat(refusal("{\"repositories\": [\"none\"], \"layers\": {\"a\": {}}}"))
        .isEqualTo("layers.json:1:19: repository none is not a directory");
  }

  @Test
  void cycleOfParentsIsSpelledOut() throws IOException {
    String json =
        """
        {"layers": {"a": {"policy": "all", "parents": ["b"]},
                    "b": {"policy": "all", "parents": ["a"]}}}
        """;
    assertThat(refusal(json))
        .isEqualTo(
            """
            layers.json:1:13: layer "a": its parents form a cycle
              cycle  a -> b -> a
              fix    move what these layers share into a parent of them all\
            """);
  }

  @Test
  void inputOverALimitIsRefusedByNameOfTheLimit() throws IOException {
    assertThat(refusal(" ".repeat(4 << 20) + "{}"))
        .isEqualTo("layers.json: the configuration is over the limit of 4 MB");
    assertThat(refusal("[".repeat(100_000)))
        .isEqualTo("layers.json:1:34: values nest deeper than the limit of 32");
  }

  @Test
  void floodOfProblemsIsCutShort() throws IOException {
    String json = "{\"layers\": {\"a\": {\"parents\": [" + "[],".repeat(99) + "[]]}}}";
    assertThat(refusal(json).lines()).hasSize(31).endsWith("and 70 more problems");
  }

  @Test
  void controlCharactersOfAKeyDoNotReachTheTerminal() throws IOException {
    assertThat(refusal("{\"\\u001b[2J\": 1}")).contains("unknown key \"?[2J\"");
  }

  private String refusal(String json) throws IOException {
    return refusal(json.getBytes(UTF_8));
  }

  private String refusal(byte[] content) throws IOException {
    return refusal(Files.write(dir.resolve("layers.json"), content));
  }

  private String refusal(Path file) {
    LayerException refused = catchThrowableOfType(LayerException.class, () -> manager.deploy(file));
    assertThat(refused).as("the refusal of %s", file).isNotNull();
    return refused.getMessage().replace(dir + File.separator, "");
  }
}
