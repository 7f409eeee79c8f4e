package dev.layersandbox.benchmarks.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** The ways to start a job. */
enum Contender {
  SANDBOX,
  SANDBOX_EMPTY,
  SANDBOX_NO_CACHE,
  JBOSS,
  LAYRRY,
  JAVA_CP,
  JAVA_P,
  JAVA_SM,
  JAVA_ARCHIVE;

  boolean canRun(Job job) {
    return !job.unable.contains(this) && (this != JAVA_SM || PlainJava.HAS_SECURITY_MANAGER);
  }

  /** Writes this contender's files beside the job's directory, and builds what it keeps warm. */
  Launch setUp(Job job, SandboxLauncher sandbox) throws IOException, InterruptedException {
    Path own = Files.createDirectory(job.directory.resolveSibling(toString()));
    return switch (this) {
      case SANDBOX -> sandbox.warm(job, own);
      case SANDBOX_EMPTY -> sandbox.run(job, own);
      case SANDBOX_NO_CACHE -> sandbox.run(job, own, "--no-cache");
      case JBOSS -> Peers.jbossModules(job, own);
      case LAYRRY -> Peers.layrry(job, own);
      case JAVA_CP -> PlainJava.classPath(job, own);
      case JAVA_P -> PlainJava.modulePath(job, own);
      case JAVA_SM -> PlainJava.securityManager(job, own);
      case JAVA_ARCHIVE -> PlainJava.archived(job, own);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
