package dev.layersandbox.benchmarks.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/** Programs that stay up, and repeat one checked operation for as long as they are told to. */
enum Workload {
  H2,
  JETTY;

  Job prepare(Path directory) throws IOException {
    Job job =
        switch (this) {
          case H2 -> Program.driver(directory, Program.H2_JAR, "Ledger", "Slices").writesScratch();
          case JETTY ->
              Program.driver(directory, Program.JETTY_JAR, "ServeMany", "Slices")
                  .input("site/page.html", "<p>served</p>\n".repeat(100))
                  .grant("listen", "127.0.0.1")
                  .grant("connect", "127.0.0.1");
        };
    return job.expect(0, "done\n");
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
