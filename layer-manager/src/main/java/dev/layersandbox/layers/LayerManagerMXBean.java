package dev.layersandbox.layers;

import java.util.List;
import java.util.Map;

/**
 * A manager's figures, in the platform MBean server as {@code
 * dev.layersandbox:type=LayerManager,name=NAME} until it is closed.
 */
public interface LayerManagerMXBean {
  /** Returns the deployed layers, parents first. */
  List<Figures> getLayers();

  /** Returns how many retired layers of each name are not collected yet. A leak only grows. */
  Map<String, Integer> getRetiredButLoaded();

  long getDeployCount();

  long getReplaceCount();

  long getUndeployCount();

  long getUnloadCount();

  long getDenialCount();

  /** One layer, since it was deployed or last replaced. */
  interface Figures {
    String getName();

    List<String> getParents();

    /** Returns its jars and directories, each as {@code name@version}. */
    List<String> getArtifacts();

    /** Returns when it was deployed, in milliseconds since 1970. */
    long getDeployTimeMillis();

    /** Includes the classes that were loaded ahead of their use. */
    int getLoadedClassCount();

    /** Returns the number of calls to its services. */
    long getCallCount();

    int getCallsInFlight();

    long getDenialCount();
  }
}
