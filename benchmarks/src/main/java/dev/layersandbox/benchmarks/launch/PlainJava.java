package dev.layersandbox.benchmarks.launch;

import dev.layersandbox.benchmarks.Installation;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts jobs with nothing but the JDK. */
final class PlainJava {
  static final Path JAVA = Installation.jdkTool("java");
  static final boolean HAS_SECURITY_MANAGER = Runtime.version().feature() < 24;
  private static final boolean HAS_AOT_CACHE = Runtime.version().feature() >= 25;

  private PlainJava() {}

  static Launch classPath(Job job, Path own, String... options) {
    return Launch.of(
        job, own, JAVA, List.of(options), "-cp", job.path(), job.mainClass, job.arguments);
  }

  static Launch modulePath(Job job, Path own) {
    // An automatic module requires nothing, so the JVM would leave out the modules that it uses.
    List<String> roots = new ArrayList<>();
    job.jdkModules.forEach(name -> roots.add("--add-modules=" + name));
    if (job.jars.size() > 1) {
      roots.add("--add-modules=ALL-MODULE-PATH");
    }
    return Launch.of(
        job, own, JAVA, roots, "-p", job.path(), "-m", moduleAndClass(job), job.arguments);
  }

  /** Files and sockets are limited as in the sandbox. What it allows within a layer is granted. */
  static Launch securityManager(Job job, Path own) throws IOException {
    StringBuilder policy =
        new StringBuilder(
            """
            grant {
              permission java.lang.RuntimePermission "*";
              permission java.lang.reflect.ReflectPermission "*";
              permission java.net.NetPermission "*";
              permission java.util.PropertyPermission "*", "read,write";
              permission java.util.logging.LoggingPermission "control";
              permission groovy.security.GroovyCodeSourcePermission "*";
              permission java.io.FilePermission "${java.home}/-", "read";
            """);
    job.jars.forEach(jar -> policy.append(filePermission(jar, "read")));
    for (Job.Grant grant : job.grants) {
      policy.append(
          switch (grant.key()) {
            case "read", "write" -> {
              String actions = grant.key().equals("read") ? "read" : "read,write,delete";
              // The SecurityManager compares paths as they are written.
              yield filePermission(Path.of(grant.value()), actions)
                  + filePermission(job.directory.resolve(grant.value()), actions);
            }
            case "listen" ->
                permission("java.net.SocketPermission", grant.value(), "listen,accept");
            case "connect" -> permission("java.net.SocketPermission", grant.value(), "connect");
            default -> "";
          });
    }
    Path file = Files.writeString(own.resolve("job.policy"), policy.append("};\n"));
    return classPath(job, own, "-Djava.security.manager", "-Djava.security.policy=" + file);
  }

  /**
   * Trains an archive on this very job. The JVM is told to fail if it cannot use the archive, so
   * the status of the training run, which is the job's own, need not be judged.
   */
  static Launch archived(Job job, Path own) throws IOException, InterruptedException {
    Path archive = own.resolve("archive");
    job.reset();
    if (HAS_AOT_CACHE) {
      classPath(job, own, "-XX:AOTCacheOutput=" + archive).status();
      return classPath(job, own, "-XX:AOTMode=on", "-XX:AOTCache=" + archive);
    }
    Path list = own.resolve("classes");
    String useArchive = "-XX:SharedArchiveFile=" + archive;
    classPath(job, own, "-XX:DumpLoadedClassList=" + list).status();
    Launch dump =
        Launch.of(
            job,
            own,
            JAVA,
            "-Xshare:dump",
            "-XX:SharedClassListFile=" + list,
            useArchive,
            "-cp",
            job.path());
    if (dump.status() != 0) {
      // JDK 17 crashes on the lambdas of Checkstyle, one of whose jars is signed.
      Files.writeString(list, Files.readString(list).replaceAll("(?m)^@lambda-proxy .*\\n", ""));
      dump.perform();
    }
    return classPath(job, own, "-Xshare:on", useArchive);
  }

  static String moduleAndClass(Job job) {
    return moduleName(job.jars.get(0)) + "/" + job.mainClass;
  }

  static String moduleName(Path jar) {
    return ModuleFinder.of(jar).findAll().iterator().next().descriptor().name();
  }

  private static String filePermission(Path tree, String actions) {
    return permission("java.io.FilePermission", tree.toString(), actions)
        + permission("java.io.FilePermission", tree + "/-", actions);
  }

  private static String permission(String type, String target, String actions) {
    return "  permission %s \"%s\", \"%s\";\n".formatted(type, target, actions);
  }
}
