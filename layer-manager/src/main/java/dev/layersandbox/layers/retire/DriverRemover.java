package dev.layersandbox.layers.retire;

import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/** Works only as the copy that {@link PublicSearch} defines below a layer's loader. */
final class DriverRemover implements Callable<Integer> {
  private final Predicate<Object> isLayers;

  DriverRemover(Predicate<Object> isLayers) {
    this.isLayers = isLayers;
  }

  @Override
  public Integer call() throws SQLException {
    // Listing initialises the layer's own copy of any driver, which then registers itself.
    Object unused = DriverManager.getDrivers();
    int removed = 0;
    for (Driver driver : Collections.list(DriverManager.getDrivers())) {
      if (isLayers.test(driver)) {
        DriverManager.deregisterDriver(driver);
        removed++;
      }
    }
    return removed;
  }
}
