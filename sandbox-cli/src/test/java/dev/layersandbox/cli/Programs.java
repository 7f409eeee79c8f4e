package dev.layersandbox.cli;

import dev.layersandbox.fixtures.JarBuilder;

/** Small programs, of which a test gives only the statements. */
final class Programs {
  private Programs() {}

  /** Returns a jar with the class {@code p.Main}, and any other sources. */
  static JarBuilder main(String statements, String... otherSources) {
    String[] sources = new String[otherSources.length + 1];
    sources[0] =
        """
        package p;
        import java.io.*;
        import java.net.*;
        import java.nio.file.*;
        import java.util.*;
        import java.util.concurrent.Callable;
        public class Main {
          public static void main(String[] args) throws Throwable {
        STATEMENTS
          }
          static void show(Object value) { System.out.println(value); }
          static Object attempt(Callable<?> action) {
            try { return action.call(); } catch (Throwable e) { return e.getClass().getSimpleName(); }
          }
          static String text(InputStream in) throws IOException {
            try (in) { return new String(in.readAllBytes(), "UTF-8"); }
          }
        }
        """
            .replace("STATEMENTS", statements);
    System.arraycopy(otherSources, 0, sources, 1, otherSources.length);
    return JarBuilder.of(sources);
  }
}
