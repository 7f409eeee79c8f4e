package dev.layersandbox.layers.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RealPathsTest {
  private Path root;

  @BeforeEach
  void makeLinks(@TempDir Path directory) throws IOException {
    root = directory.toRealPath();
    Files.createFile(Files.createDirectories(root.resolve("deep/dir")).resolve("file"));
    Files.createSymbolicLink(root.resolve("to-dir"), Path.of("deep/dir"));
    Files.createSymbolicLink(root.resolve("deep/dir/to-file"), Path.of("file"));
    Files.createSymbolicLink(root.resolve("dangling"), Path.of("to-dir/missing"));
  }

  @ParameterizedTest
  @CsvSource({
    "deep/dir/file,        deep/dir/file,       deep/dir/file",
    "deep/dir/missing,     deep/dir/missing,    deep/dir/missing",
    "to-dir,               deep/dir,            to-dir",
    "to-dir/file,          deep/dir/file,       deep/dir/file",
    "to-dir/to-file,       deep/dir/file,       deep/dir/to-file",
    "to-dir/.,             deep/dir,            deep/dir",
    "to-dir/..,            deep,                deep",
    "to-dir/../missing,    deep/missing,        deep/missing",
    "to-dir/missing/below, deep/dir/missing/below, deep/dir/missing/below",
    "dangling,             deep/dir/missing,    dangling",
    "dangling/below,       deep/dir/missing/below, deep/dir/missing/below",
    "missing/../to-dir/x,  deep/dir/x,          deep/dir/x"
  })
  void aPathLeadsWhereTheSystemWouldGo(String given, String followed, String entry) {
    Path path = root.resolve(given);

    for (int missesExpected = 0; missesExpected < 2; missesExpected++) {
      Callers.state().missesExpected = missesExpected;
      assertThat(RealPaths.follow(path)).isEqualTo(root.resolve(followed));
    }
    assertThat(RealPaths.follow(path, new ArrayList<>())).isEqualTo(root.resolve(followed));
    assertThat(RealPaths.entry(path)).isEqualTo(root.resolve(entry));
  }

  @Test
  void landmarksAreEachLinkAndTheEnd() {
    List<Path> landmarks = new ArrayList<>();
    for (String given : List.of("deep", "to-dir/to-file", "dangling")) {
      RealPaths.follow(root.resolve(given), landmarks);
    }

    assertThat(landmarks)
        .map(path -> root.relativize(path).toString())
        .containsExactly(
            "deep",
            "to-dir",
            "deep/dir/to-file",
            "deep/dir/file",
            "dangling",
            "to-dir",
            "deep/dir/missing");
  }
}
