package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.cli.ChokePointRig.Outcomes;
import dev.layersandbox.cli.ChokePointTable.Operation;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Compares {@code Policy.none()} with the real SecurityManager and no permissions. */
class SecurityManagerIT {
  @EachJdk(from = 17, to = 17)
  void theSameOperationsDifferOnlyAsListed(Jdk jdk) {
    Set<String> differences = new TreeSet<>();
    for (String table : ChokePointRig.TABLES) {
      List<Operation> operations =
          ChokePointRig.operations(jdk, table).stream().filter(each -> !each.has("under")).toList();
      Outcomes ours = ChokePointRig.enforced(jdk, table);
      Outcomes theirs = ChokePointRig.run(jdk, table, "managed", operations, List.of());
      for (Operation operation : operations) {
        String managed = kind(theirs.verdict("managed", operation));
        String enforced = kind(ours.verdict("first", operation));
        if (!managed.equals(enforced)) {
          differences.add(operation.title() + " | " + managed + " | " + enforced);
        }
      }
    }

    assertThat(differences).containsExactlyInAnyOrderElementsOf(intended());
  }

  /** Only our denials name a key. */
  private static String kind(String verdict) {
    return verdict.startsWith("denied") ? "denied" : verdict.split(",", 2)[0];
  }

  /** Returns the listed differences without their reasons. */
  private static List<String> intended() {
    return ChokePointTable.resource("security-manager-differences.txt")
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(line -> line.substring(0, line.lastIndexOf(" | ")))
        .toList();
  }
}
