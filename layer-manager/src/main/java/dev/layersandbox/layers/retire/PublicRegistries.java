package dev.layersandbox.layers.retire;

import java.util.Collections;
import java.util.logging.Handler;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;

/** Searches through the public API of modules that may be absent, hence a class for each. */
final class PublicRegistries {
  private PublicRegistries() {}

  static final class MBeans {
    private MBeans() {}

    static void remove(Ledger layer) throws JMException {
      for (MBeanServer server : MBeanServerFactory.findMBeanServer(null)) {
        for (ObjectName name : server.queryNames(null, null)) {
          try {
            if (layer.defines(server.getClassLoaderFor(name))) {
              server.unregisterMBean(name);
            }
          } catch (InstanceNotFoundException goneMeanwhile) {
            // Its owner has unregistered it.
          }
        }
      }
    }
  }

  static final class Logging {
    private Logging() {}

    static void remove(Ledger layer) {
      LogManager manager = LogManager.getLogManager();
      for (String name : Collections.list(manager.getLoggerNames())) {
        Logger logger = manager.getLogger(name);
        if (logger != null) {
          removeFrom(logger, layer);
        }
      }
    }

    private static void removeFrom(Logger logger, Ledger layer) {
      if (layer.defines(logger.getFilter())) {
        logger.setFilter(null);
      }
      for (Handler handler : logger.getHandlers()) {
        if (layer.defines(handler)) {
          logger.removeHandler(handler);
        }
        if (layer.defines(handler.getFormatter())) {
          handler.setFormatter(new SimpleFormatter());
        }
        if (layer.defines(handler.getFilter())) {
          handler.setFilter(null);
        }
      }
    }
  }
}
