package dev.layersandbox.benchmarks.deploy;

import dev.layersandbox.benchmarks.Directories;
import dev.layersandbox.benchmarks.deploy.PluginHost.Deployed;
import dev.layersandbox.benchmarks.deploy.PluginHost.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/** One deployment for each JMH iteration. Installing and undeploying are not timed. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init")
public class DeployTimes {
  private static final int DEPLOYS_TO_WARM_UP = 1500;

  /** What the host has seen before. The JVM is warm in each state. */
  public enum Jars {
    SAME("the very jars that this host has used and undeployed"),
    UPDATED("new versions of jars that this host has used"),
    NEW("jars of which this host has seen no version");

    final String title;

    Jars(String title) {
      this.title = title;
    }
  }

  @Param public Peer peer;
  @Param public Jars jars;

  /** The directory that {@link JacksonPlugin#build} filled. */
  @Param("")
  public String built;

  private Path work;
  private PluginHost host;
  private Release release;
  private Deployed deployed;

  @Setup(Level.Trial)
  public void startHost(BenchmarkParams run) throws Exception {
    work = Files.createTempDirectory("host");
    host = peer.start(work);
    install();
    firstResult();
    undeploy();
    for (int i = 0; run.getBenchmark().endsWith(".deploy") && i < DEPLOYS_TO_WARM_UP; i++) {
      if (jars != Jars.SAME) {
        // So that the code for unknown jars is warm too.
        host.forget();
      }
      deploy();
      undeploy();
    }
  }

  @Setup(Level.Iteration)
  public void prepare() throws IOException {
    if (jars == Jars.NEW) {
      host.forget();
    }
    if (jars != Jars.SAME) {
      install();
    }
  }

  private void install() throws IOException {
    Path directory = Files.createTempDirectory(work, "release");
    release = host.install(directory, JacksonPlugin.newRelease(Path.of(built), directory));
  }

  @Benchmark
  @Measurement(iterations = 31)
  public void deploy() throws Exception {
    deployed = release.deploy();
  }

  @Benchmark
  @Measurement(iterations = 15)
  public void firstResult() throws Exception {
    deployed = release.deploy();
    JacksonPlugin.check(JacksonPlugin.INVOICE, deployed.plugin().apply(JacksonPlugin.ORDER));
  }

  @TearDown(Level.Iteration)
  public void undeploy() throws Exception {
    JacksonPlugin.check(JacksonPlugin.PING, deployed.plugin().apply(JacksonPlugin.PING));
    deployed.undeploy().close();
  }

  @TearDown(Level.Trial)
  public void deleteFiles() throws IOException {
    Directories.delete(work);
  }
}
