package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class SamplesIT {
  private static final Path SAMPLES = Shell.CHECKOUT.resolve("module-info-samples");

  @TempDir Path directory;

  @EachJdk
  void theMainJobGreetsAndShowsItsLoaders(Jdk jdk) {
    Shell.Result result =
        new Shell(jdk, directory)
            .sandbox(
                "run",
                "--repository",
                SAMPLES.resolve("target/repository"),
                "--module",
                "app/com.x.Main");

    assertThat(result.success())
        .contains("Hello, layers!", "com.x.Main         module app in loader app/app")
        .contains("java.lang.String   module java.base in loader bootstrap");
    assertThat(result.err()).isEmpty();
  }

  @EachJdk
  void aChildOfTwoSiblingsFindsEachProviderOnceOnItsOwnJackson(Jdk jdk) {
    Shell.Result result =
        new Shell(jdk, directory)
            .sandbox("run", "--config", SAMPLES.resolve("two-jacksons.json"), "you");

    assertThat(result.success().lines().map(String::strip).skip(1).limit(7))
        .containsExactly(
            "Hello, you!",
            "from module app in loader app/app",
            "{\"hello\":\"you\",\"jackson\":\"2.15.4\"}",
            "from module com.x.json in loader old/app",
            "{\"hello\":\"you\",\"jackson\":\"2.18.2\"}",
            "from module com.x.json in loader new/app",
            "Where classes come from:");
    assertThat(result.err()).isEmpty();
  }
}
