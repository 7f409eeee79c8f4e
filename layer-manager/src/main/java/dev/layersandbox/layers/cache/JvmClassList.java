package dev.layersandbox.layers.cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/** The list from which the JVM makes an archive: what it logged of itself, then layers' classes. */
final class JvmClassList {
  static final String OF_SECOND_JVM = "2";

  private static final String LOG = "jvm";
  private static final Pattern CLASS = Pattern.compile("([\\w$/]+)(?: id: \\d+)?");
  private static final Pattern DIRECTIVE =
      Pattern.compile("@(lambda-proxy|lambda-form-invoker) [ -~]+");

  /** What only a launch without a cache needs. */
  private static final Pattern UNWANTED =
      Pattern.compile("^(org/objectweb/asm|jdk/proxy|com/sun/proxy)|^dev/.*/Hook(Patcher|Writer)");

  /** The agent defines this itself, to hide its frame, and an archived copy would come first. */
  private static final String LAUNCHER_START = "dev/layersandbox/cli/Start";

  private final List<String> lines = new ArrayList<>();
  private final Map<String, Integer> builtIn = new HashMap<>();
  private final Map<String, Integer> ofLayers = new HashMap<>();
  private final Map<String, ClassReader> classFiles = new HashMap<>();
  private final Set<String> refused;
  private int lastId;

  /**
   * Adds a recording's log to the entry's. The program can influence the log, so this keeps only
   * the names of the JDK's and the sandbox's classes, and never a place to read one from.
   */
  static Set<String> merge(Entry entry, boolean withEarlier) throws IOException {
    File second = new File(entry.recording, LOG + OF_SECOND_JVM);
    Set<String> kept = new LinkedHashSet<>();
    for (File log :
        List.of(entry.jvmClasses, second.exists() ? second : new File(entry.recording, LOG))) {
      if (log.exists() && (withEarlier || !log.equals(entry.jvmClasses))) {
        String text = new String(Files.readAllBytes(log.toPath()), ISO_8859_1);
        // The last line may be half written.
        for (String line : text.substring(0, text.lastIndexOf('\n') + 1).split("\n", -1)) {
          if (CLASS.matcher(line).matches()) {
            kept.add(line.split(" ", 2)[0]);
          } else if (DIRECTIVE.matcher(line).matches()) {
            kept.add(line);
          }
        }
      }
    }
    kept.removeIf(line -> UNWANTED.matcher(line).find() || line.equals(LAUNCHER_START));
    Files.write(entry.jvmClasses.toPath(), kept, ISO_8859_1);
    return kept;
  }

  /**
   * @param source the jar with the class files, relative to the directory of the dump
   * @param refused names and directives that the JVM has failed on
   */
  JvmClassList(Set<String> logged, List<byte[]> layerClasses, String source, Set<String> refused) {
    this.refused = new HashSet<>(refused);
    for (String line : logged) {
      if (!line.startsWith("@")) {
        Integer unused = builtIn(line);
      } else if (!refused.contains(line)) {
        lines.add(line);
      }
    }
    List<String> names = new ArrayList<>();
    for (byte[] bytes : layerClasses) {
      ClassReader reader = new ClassReader(bytes);
      // An archive has room for one class of each name.
      if (classFiles.putIfAbsent(reader.getClassName(), reader) == null) {
        names.add(reader.getClassName());
      }
    }
    for (String name : names) {
      Integer unused = ofLayer(name, source);
    }
  }

  List<String> lines() {
    return lines;
  }

  /** Returns what to refuse so that this line, counted from 1, goes. */
  String keyOf(int lineNumber) {
    String line = lines.get(lineNumber - 1);
    return line.startsWith("@") ? line : line.split(" ", 2)[0];
  }

  private @Nullable Integer builtIn(String name) {
    if (!builtIn.containsKey(name) && !refused.contains(name) && isBuiltIn(name)) {
      builtIn.put(name, ++lastId);
      lines.add(name + " id: " + lastId);
    }
    return builtIn.get(name);
  }

  private static boolean isBuiltIn(String name) {
    try {
      Class.forName(name.replace('/', '.'), false, ClassLoader.getSystemClassLoader());
      return true;
    } catch (ClassNotFoundException | LinkageError generatedInTheRun) {
      return false;
    }
  }

  private @Nullable Integer ofLayer(String name, String source) {
    ClassReader reader = classFiles.get(name);
    if (reader == null) {
      return builtIn(name);
    }
    // Refused while it is in the making, which also ends a cycle of supertypes.
    if (ofLayers.containsKey(name) || !CLASS.matcher(name).matches() || !refused.add(name)) {
      return ofLayers.get(name);
    }
    Integer superclass = ofLayer(reader.getSuperName(), source);
    StringBuilder supertypes = new StringBuilder(" super: " + superclass);
    boolean isWhole = superclass != null;
    supertypes.append(reader.getInterfaces().length == 0 ? "" : " interfaces:");
    for (String type : reader.getInterfaces()) {
      Integer id = ofLayer(type, source);
      isWhole &= id != null;
      supertypes.append(' ').append(id);
    }
    if (isWhole) {
      ofLayers.put(name, ++lastId);
      lines.add(name + " id: " + lastId + supertypes + " source: " + source);
    }
    return ofLayers.get(name);
  }
}
