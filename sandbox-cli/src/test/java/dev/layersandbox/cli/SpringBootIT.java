package dev.layersandbox.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.layersandbox.fixtures.JarBuilder;
import dev.layersandbox.fixtures.RealJars;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A Spring Boot web application, started from its fat jar. */
class SpringBootIT {
  private static final String APPLICATION =
      """
      package shop;
      @org.springframework.boot.autoconfigure.SpringBootApplication
      public class Shop {
        public static void main(String[] args) {
          org.springframework.context.ApplicationContext context = org.springframework.boot.SpringApplication.run(Shop.class, args);
          System.out.println("port " + context.getEnvironment().getProperty("local.server.port"));
        }
      }
      """;
  private static final String FOUND_BY_SCANNING =
      """
      package shop;
      import org.springframework.web.bind.annotation.*;
      @RestController
      public class Pages {
        @GetMapping("/hello") String hello() { return "hello"; }
        @GetMapping("/secret") String secret() throws Exception {
          try {
            return new String(java.nio.file.Files.readAllBytes(java.nio.file.Paths.get("../secret.txt")));
          } catch (SecurityException denied) {
            return denied.getMessage();
          }
        }
      }
      """;

  @Test
  @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void answersOnLoopbackUnderALimitedPolicy(@TempDir Path directory) throws Exception {
    Shell shell = new Shell(Jdk.current(), Files.createDirectory(directory.resolve("work")));
    List<Path> libraries = RealJars.of("org.springframework.boot:spring-boot-starter-web:3.5.6");
    BootJar.write(
        shell.file("shop.jar"),
        BootJar.LOADER,
        "shop.Shop",
        JarBuilder.of(APPLICATION, FOUND_BY_SCANNING).against(libraries).entries(),
        libraries);
    shell.write("../secret.txt", "secret");

    Process server =
        shell.start(
            Shell.DISTRIBUTION.resolve("bin/sandbox"),
            "run",
            // Boot looks for its settings in the working directory.
            "--allow-read=.",
            "--allow-listen=127.0.0.1",
            "--jar",
            "shop.jar",
            "--server.address=127.0.0.1",
            "--server.port=0");
    try {
      String port = port(server);

      assertThat(get(port, "hello")).isEqualTo("hello");
      assertThat(get(port, "secret")).contains("may not read " + directory.resolve("secret.txt"));
    } finally {
      server.descendants().forEach(ProcessHandle::destroyForcibly);
      server.destroyForcibly().waitFor();
    }
  }

  private static String port(Process server) throws IOException {
    StringBuilder log = new StringBuilder();
    BufferedReader out = server.inputReader();
    for (String line = out.readLine(); line != null; line = out.readLine()) {
      if (line.startsWith("port ")) {
        return line.substring("port ".length());
      }
      log.append(line).append('\n');
    }
    throw new AssertionError(
        log + new String(server.getErrorStream().readAllBytes(), StandardCharsets.UTF_8));
  }

  private static String get(String port, String page) throws IOException {
    try (InputStream in =
        URI.create("http://127.0.0.1:" + port + "/" + page).toURL().openStream()) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
