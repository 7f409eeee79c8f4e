package dev.layersandbox.cli;

import static dev.layersandbox.cli.SharingSources.BUNDLED_CALLER;
import static dev.layersandbox.cli.SharingSources.CALLER;
import static dev.layersandbox.cli.SharingSources.GREETER;
import static dev.layersandbox.cli.SharingSources.HOST;
import static dev.layersandbox.cli.SharingSources.PLUGIN;
import static dev.layersandbox.cli.SharingSources.SECRET;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every way to pack a plugin, in every way to pack a host that shares an API with it. */
class SharingIT {
  /** Unlike the package's name, so that only the API's jar can tell it. */
  private static final String DECLARED = "acme.plugins";

  /** Where the host's build has dropped the API's descriptor. */
  private static final String AS_PACKAGE = "com.acme.api";

  private static final String DESCRIPTOR = "module-info.class";
  private static final String EXPORTS = "exports com.acme.api";
  private static final String PROVIDES =
      "uses com.acme.api.Greeter; uses Runnable; provides com.acme.api.Greeter with ";
  private static final List<Packing> PLUGINS =
      List.of(
          new Packing("module", true, "'modules': ['module.jar']"),
          new Packing("module with API jar", true, "'modules': ['module.jar', 'api.jar']"),
          new Packing("module with API inside", true, "'modules': ['../fat-module.jar']"),
          new Packing("automatic module", true, "'modules': ['../plain.jar', 'plain']"),
          new Packing("plain", false, "'classpath': ['../plain.jar']"),
          new Packing("plain with API jar", false, "'classpath': ['api.jar', '../plain.jar']"),
          new Packing("plain with API inside", false, "'classpath': ['../fat.jar']"));

  @TempDir static Path directory;
  private static Map<String, byte[]> api;
  private static Map<String, byte[]> host;

  private record Packing(String layer, boolean named, String entries) {}

  @BeforeAll
  static void build() throws IOException {
    String exports = " {" + EXPORTS + "; exports com.acme.internal; }";
    api =
        JarBuilder.of(GREETER, CALLER, SECRET, "module " + DECLARED + exports)
            .file("api-resource.txt", "host's")
            .entries();
    Path apiJar = jar(api).writeTo(directory.resolve("api.jar"));
    host =
        JarBuilder.of(HOST, hostDescriptor("requires " + DECLARED))
            .against(apiJar)
            .against(Shell.libraries())
            .file("host-resource.txt", "private")
            .file("META-INF/services/com.acme.api.Greeter", "host.Host")
            .file("META-INF/services/java.lang.Runnable", "host.Host")
            .entries();
    jar(host).writeTo(directory.resolve("host.jar"));
    plain(api).writeTo(directory.resolve("acme-plugins-1.0.jar"));
    plain(api)
        .manifest("Automatic-Module-Name", DECLARED)
        .writeTo(directory.resolve("automatic.jar"));

    buildPlugins(DECLARED);
    buildPlugins(AS_PACKAGE);
    buildPlugins("host");
    plugin(PLUGIN).against(apiJar).writeTo(directory.resolve("plain.jar"));
    plugin(PLUGIN, GREETER, BUNDLED_CALLER).writeTo(directory.resolve("fat.jar"));
    plugin(PLUGIN, GREETER, BUNDLED_CALLER, "module plugin {" + PROVIDES + "plugin.Plugin; }")
        .writeTo(directory.resolve("fat-module.jar"));
    Files.writeString(directory.resolve("granted.txt"), "granted");
    Files.writeString(directory.resolve("secret.txt"), "secret");
  }

  @EachJdk
  void classPathHostWithAModularApi(Jdk jdk) {
    onClassPath(jdk, DECLARED, "host.jar", "api.jar");
  }

  @Test
  void classPathHostWithAnApiNamedByItsManifest() {
    onClassPath(Jdk.current(), DECLARED, "host.jar", "automatic.jar");
  }

  @Test
  void classPathHostWithAnApiNamedByItsFile() {
    onClassPath(Jdk.current(), DECLARED, "host.jar", "acme-plugins-1.0.jar");
  }

  @Test
  void classPathHostWithTheApiInItsJar() {
    onClassPath(Jdk.current(), AS_PACKAGE, jar(mixed()).writeTo(directory.resolve("mixed.jar")));
  }

  @Test
  void classPathHostWithTheApiInItsClassDirectory() {
    onClassPath(Jdk.current(), AS_PACKAGE, jar(mixed()).explodeTo(directory.resolve("classes")));
  }

  @EachJdk
  void modularHostWithAModularApi(Jdk jdk) {
    onModulePath(jdk, DECLARED, "host.jar", "api.jar");
  }

  @Test
  void modularHostWithAnAutomaticApi() {
    onModulePath(Jdk.current(), DECLARED, "host.jar", "automatic.jar");
  }

  @Test
  void modularHostWithTheApiInItsModule() {
    Path module =
        JarBuilder.of(HOST, GREETER, CALLER, SECRET, hostDescriptor(EXPORTS))
            .against(Shell.libraries())
            .file("api-resource.txt", "host's")
            .file("host-resource.txt", "private")
            .writeTo(directory.resolve("mixed-module.jar"));

    onModulePath(Jdk.current(), "host", module);
  }

  @EachJdk(from = 17)
  void bootJarWithANestedApi(Jdk jdk) throws IOException {
    inBootJar(jdk, DECLARED, BootJar.LOADER, host, "api.jar");
  }

  @Test
  void bootJarWithAnApiNamedByItsFile() throws IOException {
    inBootJar(Jdk.current(), DECLARED, BootJar.LOADER, host, "acme-plugins-1.0.jar");
  }

  @Test
  void bootJarWithTheApiAmongItsClasses() throws IOException {
    inBootJar(Jdk.current(), AS_PACKAGE, BootJar.LOADER, mixed());
  }

  @Test
  void classicBootJarWithANestedApi() throws IOException {
    inBootJar(Jdk.current(), DECLARED, BootJar.CLASSIC_LOADER, host, "api.jar");
  }

  private static void onClassPath(Jdk jdk, String apiModule, Object... jars) {
    check(jdk, apiModule, "-cp", Shell.path(List.of(jars), Shell.libraries()), "host.Host");
  }

  private static void onModulePath(Jdk jdk, String apiModule, Object... jars) {
    String path = Shell.path(List.of(jars), Shell.libraries());
    check(jdk, apiModule, "-p", path, "-m", "host/host.Host");
  }

  private static void inBootJar(
      Jdk jdk, String apiModule, String loader, Map<String, byte[]> classes, String... jars)
      throws IOException {
    List<Path> libraries = new ArrayList<>(Shell.libraries());
    List.of(jars).forEach(jar -> libraries.add(directory.resolve(jar)));
    Path boot = directory.resolve("boot app.jar");
    check(jdk, apiModule, "-jar", BootJar.write(boot, loader, "host.Host", classes, libraries));
  }

  private static void check(Jdk jdk, String apiModule, Object... launch) {
    Shell.Result result =
        new Shell(jdk, directory)
            .java(
                "-javaagent:" + Shell.DISTRIBUTION.resolve("lib/sandbox-agent.jar"),
                jdk.release() < 16 ? List.of("--illegal-access=deny") : List.of(),
                List.of(launch),
                "for-" + apiModule + "/layers.json");

    String line =
        "%s: %s, API host's host's, reads granted - own,"
            + " sees [plugin.Plugin], denied [secret.txt]\n";
    String answers =
        PLUGINS.stream()
            .map(plugin -> line.formatted(plugin.layer, plugin.named ? "named" : "unnamed"))
            .collect(joining());
    assertThat(result).isEqualTo(new Shell.Result(0, "providers 1\n" + answers + "unloaded\n", ""));
  }

  /** Builds the plugins that depend on what the API's module is called, and a configuration. */
  private static void buildPlugins(String apiModule) throws IOException {
    Path folder = directory.resolve("for-" + apiModule);
    Path bundled =
        JarBuilder.of(GREETER, BUNDLED_CALLER, "module " + apiModule + " {exports com.acme.api;}")
            .writeTo(folder.resolve("api.jar"));
    plugin(PLUGIN, "module plugin { requires " + apiModule + ";" + PROVIDES + "plugin.Plugin; }")
        .against(bundled)
        .writeTo(folder.resolve("module.jar"));
    String layer = "'%s': { %s, 'policy': { 'read': ['../granted.txt'] } }";
    String layers =
        PLUGINS.stream()
            .map(plugin -> layer.formatted(plugin.layer, plugin.entries))
            .collect(joining(",\n", "{ 'layers': {\n", "} }"));
    Files.writeString(folder.resolve("layers.json"), layers.replace('\'', '"'));
  }

  private static String hostDescriptor(String api) {
    return "module host { requires dev.layersandbox.layers; provides Runnable with host.Host;"
        + (api + ";" + PROVIDES + "host.Host; }");
  }

  private static JarBuilder plugin(String... sources) {
    return JarBuilder.of(sources)
        .file("plugin-resource.txt", "own")
        .file("META-INF/services/com.acme.api.Greeter", "plugin.Plugin");
  }

  private static Map<String, byte[]> mixed() {
    Map<String, byte[]> entries = new HashMap<>(api);
    entries.putAll(host);
    entries.remove(DESCRIPTOR);
    return entries;
  }

  private static JarBuilder plain(Map<String, byte[]> module) {
    Map<String, byte[]> entries = new HashMap<>(module);
    entries.remove(DESCRIPTOR);
    return jar(entries);
  }

  private static JarBuilder jar(Map<String, byte[]> entries) {
    JarBuilder jar = JarBuilder.of();
    entries.forEach(jar::file);
    return jar;
  }
}
