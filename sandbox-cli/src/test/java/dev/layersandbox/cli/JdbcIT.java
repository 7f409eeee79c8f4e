package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.RealJars;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plain {@code DriverManager.getConnection} finds a driver, with no {@code Class.forName}. */
class JdbcIT {
  @TempDir static Path directory;
  private static Path h2;

  @BeforeAll
  static void build() {
    // The last H2 that runs on JDK 9.
    h2 = RealJars.only("com.h2database:h2:2.2.224");
    Programs.main(
            """
            try (java.sql.Connection db = java.sql.DriverManager.getConnection("jdbc:h2:mem:")) {
              java.sql.ResultSet row = db.createStatement().executeQuery("select 6 * 7");
              row.next();
              show(row.getInt(1) + " from " + db.getClass().getClassLoader().getName()
                  + " in " + db.getClass().getModule().getName());
            }
            show(java.sql.DriverManager.drivers().count());
            """,
            "module client { requires java.sql; }")
        .writeTo(directory.resolve("client.jar"));
  }

  @EachJdk
  void aDriverOnTheSameClassPathIsFound(Jdk jdk) {
    Shell shell = new Shell(jdk, directory);

    assertThat(shell.allowingAll("-cp", Shell.path("client.jar", h2), "p.Main").success())
        .isEqualTo("42 from app/app in null\n1\n");
  }

  @Test
  void aDriverThatIsAModuleOfTheSameLayerIsFound() {
    Shell shell = new Shell(Jdk.current(), directory);

    assertThat(
            shell
                .allowingAll(
                    "-p",
                    Shell.path("client.jar", h2),
                    "--add-modules=com.h2database",
                    "-m",
                    "client/p.Main")
                .success())
        .isEqualTo("42 from app/app in com.h2database\n1\n");
  }

  @Test
  void aDriverOnAParentsClassPathIsFound() {
    assertThat(withParent(Jdk.current(), "\"classpath\": [\"" + h2 + "\"]", "\"db\""))
        .isEqualTo("42 from db/app in null\n1\n");
  }

  @Test
  void aDriverThatIsAParentsModuleIsFound() {
    assertThat(withParent(Jdk.current(), "\"modules\": [\"com.h2database\"]", "\"db\""))
        .isEqualTo("42 from db/app in com.h2database\n1\n");
  }

  @EachJdk
  void aDriverThatIsAPlatformModuleOfTheFirstOfTwoParentsIsFound(Jdk jdk) {
    assertThat(withParent(jdk, "\"platform\": [\"com.h2database\"]", "\"db\", \"other\""))
        .isEqualTo("42 from db/platform in com.h2database\n1\n");
  }

  private static String withParent(Jdk jdk, String driver, String parents) {
    Shell shell = new Shell(jdk, directory);
    shell.write(
        "layers.json",
        """
        { "layers": {
            "db": { %s },
            "other": {},
            "app": { "parents": [%s], "modules": ["client.jar"], "main": "client/p.Main" } } }
        """
            .formatted(driver, parents));
    return shell.allowingAll("--repository", h2.getParent(), "--config", "layers.json").success();
  }
}
