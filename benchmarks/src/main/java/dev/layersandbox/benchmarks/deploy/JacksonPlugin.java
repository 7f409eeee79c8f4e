package dev.layersandbox.benchmarks.deploy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.layersandbox.fixtures.JarBuilder;
import dev.layersandbox.fixtures.RealJars;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The plugin that every peer deploys: four modular jars, of which three are Jackson. */
final class JacksonPlugin {
  static final String MODULE = "plugin";
  static final String CLASS = "plugin.Totals";
  static final String ORDER =
      "{\"customer\":\"Ada\",\"lines\":[{\"item\":\"tea\",\"cents\":250},{\"item\":\"cake\",\"cents\":400}]}";
  static final String INVOICE = "{\"customer\":\"Ada\",\"cents\":650}";

  /** Is its own answer, for which the plugin needs no Jackson. */
  static final String PING = "ping";

  private static final String DESCRIPTOR =
      """
      module plugin {
        requires com.fasterxml.jackson.databind;
        exports plugin;
        provides java.util.function.UnaryOperator with plugin.Totals;
      }
      """;
  private static final String SOURCE =
      """
      package plugin;
      import com.fasterxml.jackson.databind.ObjectMapper;
      import java.io.*;
      import java.util.List;
      public class Totals implements java.util.function.UnaryOperator<String> {
        public static class Line { public String item; public int cents; }
        public static class Order { public String customer; public List<Line> lines; }
        public static class Invoice { public String customer; public int cents; }

        public static void main(String[] inAndOut) {
          inAndOut[0] = new Totals().apply(inAndOut[0]);
        }

        public String apply(String input) {
          return input.equals("ping") ? input : Billing.invoice(input);
        }

        static class Billing {
          static String invoice(String json) {
            try {
              ObjectMapper mapper = new ObjectMapper();
              Order order = mapper.readValue(json, Order.class);
              Invoice invoice = new Invoice();
              invoice.customer = order.customer;
              for (Line line : order.lines) {
                invoice.cents += line.cents;
              }
              return mapper.writeValueAsString(invoice);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        }
      }
      """;

  private JacksonPlugin() {}

  static void build(Path directory) throws IOException {
    List<Path> jackson = RealJars.of("com.fasterxml.jackson.core:jackson-databind:2.18.2");
    JarBuilder.of(SOURCE, DESCRIPTOR).against(jackson).writeTo(directory.resolve("plugin-1.0.jar"));
    for (Path jar : jackson) {
      Files.copy(jar, directory.resolve(jar.getFileName()));
    }
  }

  /** Copies the built jars, each with a zip comment that gives it a digest never seen before. */
  static List<Path> newRelease(Path built, Path directory) throws IOException {
    byte[] comment = UUID.randomUUID().toString().getBytes(US_ASCII);
    List<Path> copies = new ArrayList<>();
    try (Stream<Path> jars = Files.list(built)) {
      for (Path jar : jars.sorted().toList()) {
        byte[] zip = Files.readAllBytes(jar);
        // A zip without a comment ends in the comment's length.
        ByteBuffer copy =
            ByteBuffer.allocate(zip.length + comment.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(zip, 0, zip.length - Short.BYTES)
                .putShort((short) comment.length)
                .put(comment);
        copies.add(Files.write(directory.resolve(jar.getFileName()), copy.array()));
      }
    }
    return copies;
  }

  @SuppressWarnings("unchecked")
  static String call(Object plugin, String input) {
    return ((UnaryOperator<String>) plugin).apply(input);
  }

  static String callIn(ClassLoader loader, String input) throws ReflectiveOperationException {
    return call(loader.loadClass(CLASS).getConstructor().newInstance(), input);
  }

  static void check(String expected, String answer) {
    if (!expected.equals(answer)) {
      throw new IllegalStateException("The plugin answered " + answer + ", not " + expected);
    }
  }
}
