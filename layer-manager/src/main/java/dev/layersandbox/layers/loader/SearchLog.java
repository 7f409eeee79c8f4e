package dev.layersandbox.layers.loader;

import dev.layersandbox.layers.policy.Enforcement;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;

/**
 * The file in which the layers' loaders record their searches. Each search is written as it ends,
 * so a JVM that halts loses none that ended.
 */
public final class SearchLog {
  private final OutputStream file;

  private SearchLog(OutputStream file) {
    this.file = file;
  }

  /** Records for the rest of this JVM's life. Only the caller can write to the returned log. */
  public static synchronized SearchLog start(Path file, String mainClass) throws IOException {
    if (Enforcement.limitsCaller() || Loading.log != null) {
      throw new SecurityException("class loading can be recorded only once, and only by the host");
    }
    SearchLog log = new SearchLog(new FileOutputStream(file.toFile()));
    log.mark(SearchStep.Kind.MAIN, mainClass);
    Loading.log = log;
    return log;
  }

  public void mainFound() {
    mark(SearchStep.Kind.STARTED, "");
  }

  private void mark(SearchStep.Kind kind, String className) {
    write(List.of(new SearchStep(kind, System.nanoTime(), "", className, "", "")));
  }

  Loading loading(String name) {
    return new RecordedLoading(name, this);
  }

  void write(List<SearchStep> steps) {
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      DataOutputStream records = new DataOutputStream(bytes);
      for (SearchStep step : steps) {
        step.writeTo(records);
      }
      synchronized (file) {
        bytes.writeTo(file);
      }
    } catch (IOException e) {
      // The program must not fail for the sake of its trace.
      Loading.log = null;
      System.err.println(
          "The trace lacks the loaders' steps from here on (" + e.getMessage() + ")");
    }
  }
}
