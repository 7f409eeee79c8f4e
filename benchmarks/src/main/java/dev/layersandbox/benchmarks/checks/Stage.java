package dev.layersandbox.benchmarks.checks;

import dev.layersandbox.layers.LayerManager;
import dev.layersandbox.layers.LayerSpec;
import dev.layersandbox.layers.Policy;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.function.ObjIntConsumer;

/** Deploys a setting's layers, which stay until the JVM ends, and loads the guest's code. */
final class Stage {
  private final Path work;
  private final InetSocketAddress receiver;

  Stage(Path work, InetSocketAddress receiver) {
    this.work = work;
    this.receiver = receiver;
  }

  /** Returns what performs a batch of the named operation at a stack depth. */
  ObjIntConsumer<String> set(Setting setting) throws Exception {
    if (setting.layers == 0) {
      return workload(hostLoader());
    }
    LayerManager manager = LayerManager.builder().build();
    int involved = setting == Setting.HOST ? 0 : setting == Setting.LIBRARY ? 2 : 1;
    for (int i = involved; i < setting.layers; i++) {
      manager.deploy(
          layer("other" + i, Guest.TENANT_JAR).policy(unrelated(i, i + 1).build()).build());
    }
    if (setting == Setting.HOST) {
      return workload(hostLoader());
    }
    LayerSpec.Builder guest = layer("guest", Guest.JAR);
    if (setting == Setting.LIBRARY) {
      ObjIntConsumer<String> library = workload(manager.deploy(guest.build()).classLoader());
      LayerSpec tenant =
          layer("tenant", Guest.TENANT_JAR).parents("guest").policy(granting(0)).build();
      return cast(
          manager
              .deploy(tenant)
              .classLoader()
              .loadClass("tenant.Tenant")
              .getConstructor(ObjIntConsumer.class)
              .newInstance(library));
    }
    if (setting == Setting.WIDE) {
      guest.classpath(work.resolve(Guest.PADDING) + "/*");
    }
    Policy policy = granting(setting == Setting.WIDE ? Guest.MANY - 1 : 0);
    return workload(manager.deploy(guest.policy(policy).build()).classLoader());
  }

  private LayerSpec.Builder layer(String name, String jar) {
    return LayerSpec.named(name).classpath(work.resolve(jar).toString());
  }

  /** The grants that are needed come after those that are not. */
  private Policy granting(int others) {
    return unrelated(0, others)
        .read(work.resolve(Guest.DATA).toString())
        .connect("127.0.0.1:" + receiver.getPort())
        .property("checks.granted")
        .env("CHECKS_GRANTED")
        .build();
  }

  /** Nothing is ever done with these. */
  private Policy.Builder unrelated(int from, int to) {
    Policy.Builder policy = Policy.builder();
    for (int i = from; i < to; i++) {
      policy
          .read(work.resolve("in" + i).toString())
          .write(work.resolve("out" + i).toString())
          .connect("127.1." + i / 256 + "." + i % 256)
          .property("other" + i + ".*")
          .env("OTHER" + i);
    }
    return policy;
  }

  private ClassLoader hostLoader() throws Exception {
    return new URLClassLoader(new URL[] {work.resolve(Guest.JAR).toUri().toURL()});
  }

  private ObjIntConsumer<String> workload(ClassLoader loader) throws Exception {
    return cast(
        loader
            .loadClass("guest.Workload")
            .getConstructor(Path.class, SocketAddress.class)
            .newInstance(work.resolve(Guest.DATA), receiver));
  }

  @SuppressWarnings("unchecked")
  private static ObjIntConsumer<String> cast(Object workload) {
    return (ObjIntConsumer<String>) workload;
  }
}
