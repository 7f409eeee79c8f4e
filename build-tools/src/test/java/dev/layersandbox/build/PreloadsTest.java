package dev.layersandbox.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreloadsTest {
  private static final String PRELOADER =
      """
      package dev.layersandbox.layers.jvm;
      public class Preloader {
        public static void load(Class<?> root) throws Exception {
          Class.forName(root.getName() + "$$Preload");
        }
      }
      """;
  private static final String LOAD = "dev.layersandbox.layers.jvm.Preloader.load(Root.class);";

  @TempDir Path directory;

  @Test
  void initialisesWhatTheRootUsesShortOfAsm() throws Exception {
    Fixture fixture =
        new Fixture(directory)
            .compile(
                PRELOADER,
                "package org.objectweb.asm; public class ClassWriter {}",
                Fixture.main(
                    """
                    static class Root {
                      static { show("root"); }
                      Object[] uses() { return new Object[] {new Direct(), new Writer()}; }
                    }
                    static class Direct {
                      static { show("direct"); }
                      Supplier<Object> uses() { return Referenced::new; }
                    }
                    static class Referenced { static { show("referenced"); } Root cycle = new Root(); }
                    static class OnlyNested { static { show("nested"); } }
                    static class Writer {
                      static { show("writer"); }
                      Object[] uses = {new org.objectweb.asm.ClassWriter(), new Beyond()};
                    }
                    static class Beyond { static { show("beyond"); } }
                    """,
                    // Main names only Root in its code, and all the others in InnerClasses.
                    LOAD));

    assertThat(fixture.process().run().toString().split(" ", -1))
        .containsExactlyInAnyOrder("root", "direct", "referenced");
  }

  @Test
  void theGeneratedClassGoesWhenItsCallDoes() throws IOException {
    Fixture fixture =
        new Fixture(directory).compile(PRELOADER, Fixture.main("static class Root {}", LOAD));
    Path generated = fixture.process().classes().resolve("p/Main$Root$$Preload.class");
    assertThat(Files.exists(generated)).isTrue();

    fixture.compile(Fixture.main("static class Root {}", "")).process();

    assertThat(generated).doesNotExist();
  }

  @Test
  void aRootThatIsNoLiteralFailsTheBuild() {
    Fixture fixture =
        new Fixture(directory)
            .compile(PRELOADER, Fixture.main("", LOAD.replace("Root.class", "getClass()")));

    assertThatThrownBy(fixture::process)
        .hasMessage("p/Main.call must give Preloader.load a class literal");
  }

  @Test
  void aRootFromElsewhereFailsTheBuild() {
    Fixture fixture =
        new Fixture(directory).compile(PRELOADER, Fixture.main("", LOAD.replace("Root", "List")));

    assertThatThrownBy(fixture::process)
        .hasMessageStartingWith("java/util/List cannot be preloaded");
  }
}
