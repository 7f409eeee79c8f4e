package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import dev.layersandbox.fixtures.RealJars;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a jar or a class directory says about itself counts as it does under {@code java}. */
class JarFeaturesIT {
  @TempDir Path directory;

  private Shell shell() {
    return new Shell(Jdk.current(), directory);
  }

  private static String release(int release) {
    return "package p; class Release { static int get() { return " + release + "; } }";
  }

  @EachJdk
  void aMultiReleaseJarGivesTheClassesAndResourcesOfThisJdk(Jdk jdk) {
    JarBuilder jar =
        Programs.main(
                """
                show(Release.get() + " " + text(Main.class.getResourceAsStream("/release.txt")));
                URL url = Main.class.getResource("/release.txt");
                show(text(new URL(url.toString()).openStream()));
                """,
                release(8),
                "module app {}")
            .manifest("Multi-Release", "true")
            .file("release.txt", "8");
    for (int release : List.of(11, 21, 99)) {
      String folder = "META-INF/versions/" + release + "/";
      jar.file(folder + "release.txt", "" + release)
          .file(
              folder + "p/Release.class",
              JarBuilder.of(release(release)).entries().get("p/Release.class"));
    }
    jar.writeTo(directory.resolve("app.jar"));
    Shell shell = new Shell(jdk, directory);
    int chosen = jdk.release() >= 21 ? 21 : jdk.release() >= 11 ? 11 : 8;

    assertThat(shell.sameAsJava("-cp", "app.jar", "p.Main").success())
        .isEqualTo(shell.allowingAll("-p", "app.jar", "-m", "app/p.Main").success())
        .isEqualTo(chosen + " " + chosen + "\n" + chosen + "\n");
  }

  @Test
  void anExplodedDirectoryRunsAsAClassPathAndAsAModule() {
    Programs.main(
            """
            show(Main.class.getModule().getName());
            show(text(Main.class.getResourceAsStream("note.txt")));
            show(Main.class.getResource("note.txt"));
            show(Main.class.getClassLoader().getResource("p/note.txt") != null);
            show(Main.class.getProtectionDomain().getCodeSource().getLocation());
            """,
            "module app {}")
        .file("p/note.txt", "a note")
        .explodeTo(directory.resolve("my classes"));

    assertThat(shell().sameAsJava("-cp", "my classes", "p.Main").success())
        .startsWith("null\na note\n")
        .contains("\ntrue\n");
    Shell.Result asModule = shell().allowingAll("-p", "my classes", "-m", "app/p.Main");
    assertThat(asModule.err())
        .startsWith("warning: module app in app/app asked a class loader for its own p/note.txt")
        .contains("{\"app\":{\"opens\":[\"p\"]}}");
    assertThat(asModule.success())
        .isEqualTo(shell().java("-p", "my classes", "-m", "app/p.Main").success())
        .startsWith("app\na note\n")
        .contains("\nfalse\n");
  }

  @Test
  void withoutAClassPathClassesComeFromTheWorkingDirectory() {
    Programs.main("show(Main.class.getClassLoader().getResource(\"\"));").explodeTo(directory);

    assertThat(shell().sameAsJava("p.Main").success()).contains(directory.toString());
  }

  @EachJdk
  void aManifestsClassPathAddOpensAndPackageVersionsApply(Jdk jdk) {
    Path library =
        JarBuilder.of("package q; public class Library {}")
            .manifest("Implementation-Version", "1.0")
            .manifest("Specification-Title", "Everything")
            .manifest("q/", "Implementation-Version", "2.5")
            .writeTo(directory.resolve("app/lib/the library.jar"));
    Programs.main(
            """
            Package q = q.Library.class.getPackage();
            show(q.getImplementationVersion() + " " + q.getSpecificationTitle());
            show(text(Main.class.getResourceAsStream("/settings.txt")));
            show(Object.class.getModule().isOpen("jdk.internal.misc", Main.class.getModule()));
            show(Object.class.getModule().isExported("jdk.internal.ref", Main.class.getModule()));
            """)
        .against(library)
        .manifest("Main-Class", "p.Main")
        .manifest("Class-Path", "absent.jar lib/the%20library.jar ../conf/")
        .manifest("Add-Opens", "java.base/jdk.internal.misc absent/q")
        .manifest("Add-Exports", "java.base/jdk.internal.ref")
        .writeTo(directory.resolve("app/app.jar"));
    shell().write("conf/settings.txt", "settings");

    assertThat(new Shell(jdk, directory).sameAsJava("-jar", "app/app.jar").success())
        .isEqualTo("2.5 Everything\nsettings\ntrue\ntrue\n");
  }

  @Test
  void aSealedPackageRefusesAClassFromAnotherJar() {
    Programs.main(
            """
            show(Main.class.getPackage().isSealed());
            show(attempt(() -> Class.forName("p.Stranger")));
            """)
        .manifest("Sealed", "true")
        .writeTo(directory.resolve("app.jar"));
    JarBuilder.of("package p; class Stranger {}").writeTo(directory.resolve("other.jar"));

    assertThat(shell().sameAsJava("-cp", Shell.path("app.jar", "other.jar"), "p.Main").success())
        .isEqualTo("true\nSecurityException\n");
  }

  @Test
  void aSignedJarHasItsSignersAndRefusesAnUnsignedClassInItsPackages() {
    Path signed = RealJars.only("org.bouncycastle:bcprov-jdk18on:1.79");
    Programs.main(
            """
            Class<?> type = Class.forName("org.bouncycastle.util.Strings");
            show(((java.security.cert.X509Certificate) type.getSigners()[0])
                .getSubjectX500Principal());
            show(type.getProtectionDomain().getCodeSource().getCodeSigners().length);
            show(attempt(() -> Class.forName("org.bouncycastle.util.Stranger")));
            """,
            "package org.bouncycastle.util; class Stranger {}")
        .writeTo(directory.resolve("app.jar"));

    assertThat(shell().sameAsJava("-cp", Shell.path("app.jar", signed), "p.Main").success())
        .contains("Bouncy Castle")
        .endsWith("\nSecurityException\n");
  }
}
