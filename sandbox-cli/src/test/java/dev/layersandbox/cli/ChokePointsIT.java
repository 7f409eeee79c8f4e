package dev.layersandbox.cli;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Each choke point three ways: denied without a trace, granted, and used by the host. */
class ChokePointsIT {
  @TestFactory
  Stream<DynamicNode> files() {
    return ChokePointRig.onEachJdk("files");
  }

  @TestFactory
  Stream<DynamicNode> links() {
    return ChokePointRig.onEachJdk("links");
  }

  @TestFactory
  Stream<DynamicNode> sockets() {
    return ChokePointRig.onEachJdk("sockets");
  }

  @TestFactory
  Stream<DynamicNode> theOldSocketImplementationsOfJdk17() {
    return Jdk.all().stream()
        .filter(jdk -> jdk.release() == 17)
        .map(
            jdk ->
                dynamicContainer(
                    jdk.toString(),
                    ChokePointRig.tests(
                        jdk,
                        "sockets",
                        "-Djdk.net.usePlainSocketImpl=true",
                        "-Djdk.net.usePlainDatagramSocketImpl=true")));
  }

  @TestFactory
  Stream<DynamicNode> web() {
    return ChokePointRig.onEachJdk("web");
  }

  @TestFactory
  Stream<DynamicNode> processes() {
    return ChokePointRig.onEachJdk("processes");
  }

  @TestFactory
  Stream<DynamicNode> settings() {
    return ChokePointRig.onEachJdk("settings");
  }

  @TestFactory
  Stream<DynamicNode> powers() {
    return ChokePointRig.onEachJdk("powers");
  }
}
