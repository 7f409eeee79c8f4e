package dev.layersandbox.layers.explain;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the copy of a class that has the shape which some code was compiled against. */
final class ChangedClass {
  private static final Pattern MEMBER =
      Pattern.compile("(?<=[ .])([^ .(]+)\\(| field \\S+\\.([^ .]+)$");

  private ChangedClass() {}

  /** Compares the member that the message names, or else the classes themselves. */
  static Optional<Answer> explain(Loaders all, Throwable thrown, String message, Set<String> names)
      throws IOException {
    Matcher named = MEMBER.matcher(message);
    boolean ofMember =
        (thrown instanceof AbstractMethodError || message.contains("static ")) && named.find();
    String member = ofMember ? named.group(named.group(1) != null ? 1 : 2) : "";
    for (String name : names) {
      for (Viewpoint definer : all.definersOf(name)) {
        Map<String, Viewpoint> types = ofMember ? definer.hierarchyOf(name) : Map.of(name, definer);
        for (Map.Entry<String, Viewpoint> type : types.entrySet()) {
          Optional<Answer> answer = compareCopies(type.getValue(), type.getKey(), member);
          if (answer.isPresent()) {
            return answer;
          }
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<Answer> compareCopies(Viewpoint definer, String name, String member)
      throws IOException {
    String used = shape(definer.structureOf(name), member);
    for (Copy copy : definer.all.copiesOfClass(name)) {
      String other = shape(ClassStructure.read(copy.bytes()), member);
      if (!other.equals(used)) {
        Answer answer =
            new Answer("class", name, true, "the copies of class " + name + " do not agree");
        answer.row("one copy", definer.withJarOf(name));
        answer.row("declares", used);
        answer.row("other copy", copy.toString());
        answer.row("declares", other);
        answer.fix("keep the version that every user accepts, or give each its own layer");
        return Optional.of(answer);
      }
    }
    return Optional.empty();
  }

  private static String shape(ClassStructure structure, String member) {
    if (member.isEmpty()) {
      return structure.heading();
    }
    Set<String> declarations = new TreeSet<>(structure.members.keySet());
    declarations.removeIf(each -> !member.equals(structure.members.get(each)));
    return declarations.isEmpty() ? "no " + member : String.join("; ", declarations);
  }
}
