package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.cli.ChokePointTable.Operation;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The JDK's own needs take no grant, and raise no denial that the JDK then swallows. */
class NoFalseDenialsIT {
  private static final String TABLE = "no-false-denials";

  @TempDir Path directory;

  @TestFactory
  Stream<DynamicNode> inAnEmbeddedLayer() {
    return ChokePointRig.onEachJdk(TABLE);
  }

  @EachJdk
  void theAgentPrintsNothing(Jdk jdk) {
    assertThat(ChokePointRig.enforced(jdk, TABLE).jvm()).isEqualTo(new Shell.Result(0, "", ""));
  }

  @EachJdk
  void inARunOfAJarWithNoGrants(Jdk jdk) {
    List<Operation> operations =
        ChokePointRig.operations(jdk, TABLE).stream().filter(each -> !each.has("under")).toList();

    assertNoDenial(jdk, ChokePointRig.guest(jdk), List.of(), operations);
  }

  @EachJdk
  void inARunOfADirectoryWithLoopbackSockets(Jdk jdk) {
    List<Operation> operations =
        ChokePointRig.operations(jdk, TABLE).stream()
            .filter(
                each -> each.has("under") || each.title().matches("Resources.*|A class loader.*"))
            .toList();

    assertNoDenial(
        jdk,
        ChokePointRig.guest(jdk).resolveSibling("classes"),
        List.of("--allow-listen=127.0.0.1:0", "--allow-connect=127.0.0.1"),
        operations);
  }

  /** The program ends with status 3, after which the launcher would list every denial. */
  private void assertNoDenial(Jdk jdk, Path code, List<String> grants, List<Operation> operations) {
    Shell.Result result =
        new Shell(jdk, directory)
            .sandbox(
                "run",
                Shell.words(ChokePointRig.QUICK, ChokePointRig.isolation(directory)).stream()
                    .map(option -> "-J" + option)
                    .toList(),
                grants,
                List.of("-cp", Shell.path(code, ChokePointRig.STAGE), "stage.Stage"),
                operations.stream().map(Operation::className).toList());

    assertThat(result).isEqualTo(new Shell.Result(3, operations.size() + " done\n", ""));
  }
}
