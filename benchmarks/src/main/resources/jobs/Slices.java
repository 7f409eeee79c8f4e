package job;

import java.io.BufferedReader;
import java.io.InputStreamReader;

/** For each line of input, repeats an operation for that many milliseconds and prints the rate. */
final class Slices {
  interface Operation {
    void run() throws Exception;
  }

  static void serve(Operation operation) throws Exception {
    // A run without input then loads the same classes, for the cache.
    operation.run();
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    for (String order = orders.readLine(); order != null; order = orders.readLine()) {
      long nanos = Long.parseLong(order) * 1_000_000;
      long start = System.nanoTime();
      long count = 0;
      long elapsed;
      do {
        operation.run();
        count++;
        elapsed = System.nanoTime() - start;
      } while (elapsed < nanos);
      System.out.println(count * 1e9 / elapsed);
    }
    System.out.println("done");
  }
}
