package dev.layersandbox.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.layersandbox.layers.LayerException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/**
 * An {@code @file} in the syntax of {@code java}. It differs from picocli's: quotes may enclose
 * part of a word, and a backslash is an escape only inside them.
 */
final class ArgumentFile {
  private ArgumentFile() {}

  static List<String> read(String name) {
    try {
      return words(
          UTF_8
              .newDecoder()
              .decode(ByteBuffer.wrap(Files.readAllBytes(Paths.get(name))))
              .toString());
    } catch (NoSuchFileException | InvalidPathException e) {
      throw new LayerException("@" + name + ": there is no such argument file");
    } catch (CharacterCodingException e) {
      throw new LayerException("@" + name + ": the file is not UTF-8\n  fix  save it as UTF-8");
    } catch (IOException e) {
      throw new LayerException("@" + name + ": the file cannot be read (" + e + ")");
    }
  }

  static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    StringBuilder word = null;
    char quote = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (isLineEnd(c) || (quote == 0 && isSpace(c))) {
        if (word != null) {
          words.add(word.toString());
        }
        word = null;
        quote = 0;
      } else if (quote == 0 && c == '#') {
        word = null;
        while (i + 1 < text.length() && !isLineEnd(text.charAt(i + 1))) {
          i++;
        }
      } else {
        word = word == null ? new StringBuilder() : word;
        if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
          quote = c == quote ? 0 : c;
        } else if (quote == 0 || c != '\\' || i + 1 == text.length()) {
          word.append(c);
        } else if (isLineEnd(text.charAt(++i))) {
          while (i + 1 < text.length()
              && (isSpace(text.charAt(i + 1)) || isLineEnd(text.charAt(i + 1)))) {
            i++;
          }
        } else {
          int escape = "nrtf".indexOf(text.charAt(i));
          word.append(escape < 0 ? text.charAt(i) : "\n\r\t\f".charAt(escape));
        }
      }
    }
    if (word != null) {
      words.add(word.toString());
    }
    return words;
  }

  private static boolean isLineEnd(char c) {
    return c == '\n' || c == '\r';
  }

  private static boolean isSpace(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\uFEFF';
  }
}
