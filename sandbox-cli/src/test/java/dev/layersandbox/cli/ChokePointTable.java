package dev.layersandbox.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads the tables in the resource folder {@code choke-points}. A table is made of blocks: a title
 * that starts with the choke point's row, then indented lines. A line that is indented further
 * continues the one above.
 *
 * <pre>
 * do      Java statements. Each such line is an operation; the others hold for the whole block.
 * jdk     The releases that have it, as 11.. or 9..17
 * under   The policy of the first try. By default there are no grants.
 * grant   The narrowest policy that allows it. Without this line, the first try must work.
 * denied  The key that the denial names. By default it is the first of "grant".
 * quiet   Instead of a denial, the first try returns with this condition true.
 * given   What the host does before each try.
 * effect  A condition that the host finds true after a try that worked, and only then.
 * undo    What the host does after each try.
 * </pre>
 */
final class ChokePointTable {
  private static final Set<String> KEYS =
      Set.of("jdk", "under", "grant", "denied", "quiet", "given", "effect", "undo");

  private ChokePointTable() {}

  record Operation(String className, String title, String code, Map<String, String> block) {
    boolean existsOn(Jdk jdk) {
      String[] range = block.getOrDefault("jdk", "9..").split("\\.\\.", -1);
      return jdk.release() >= Integer.parseInt(range[0])
          && (range[1].isEmpty() || jdk.release() <= Integer.parseInt(range[1]));
    }

    boolean has(String key) {
      return block.containsKey(key);
    }

    /** How the first try must end. */
    String withoutGrant() {
      if (has("quiet")) {
        return "quiet";
      }
      return has("grant")
          ? "denied " + block.getOrDefault("denied", block.get("grant").split("[ ,]", 2)[0])
          : "done";
    }

    String source() {
      return "public static class %s implements stage.Operation {\n"
              .formatted(className.substring(className.indexOf('$') + 1))
          + "public void run() throws Throwable { %s }\n".formatted(code)
          + member("under", "public String under() { return \"%s\"; }")
          + member("grant", "public String grant() { return \"%s\"; }")
          + member("given", "public void given() throws Throwable { %s }")
          + member("effect", "public Boolean effect() throws Throwable { return %s; }")
          + member("quiet", "public boolean quiet() throws Throwable { return %s; }")
          + member("undo", "public void undo() throws Throwable { %s }")
          + "}\n";
    }

    private String member(String key, String template) {
      return has(key) ? String.format(template, block.get(key)) + "\n" : "";
    }

    @Override
    public String toString() {
      return title + ": " + code;
    }
  }

  static List<Operation> read(String table) {
    List<Operation> operations = new ArrayList<>();
    String title = "";
    Map<String, String> block = new HashMap<>();
    for (String line : resource(table + ".txt").replaceAll("\n {3,}", " ").lines().toList()) {
      String[] words = line.strip().split(" +", 2);
      if (line.isBlank() || line.startsWith("#")) {
        continue;
      }
      if (!line.startsWith(" ")) {
        title = line;
        block = new HashMap<>();
      } else if (words[0].equals("do")) {
        String name = "guest.Operations$" + table.replace('-', '_') + operations.size();
        operations.add(new Operation(name, title, words[1], block));
      } else if (!KEYS.contains(words[0]) || block.put(words[0], words[1]) != null) {
        throw new IllegalArgumentException("Unknown or repeated in " + title + ": " + line);
      }
    }
    return operations;
  }

  static String resource(String name) {
    try (InputStream in = ChokePointTable.class.getResourceAsStream("/choke-points/" + name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
