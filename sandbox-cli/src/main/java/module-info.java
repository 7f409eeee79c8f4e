/** The command line: arguments in, text out. */
@org.jspecify.annotations.NullMarked
module dev.layersandbox.cli {
  requires dev.layersandbox.agent;
  requires dev.layersandbox.layers;
  requires info.picocli;
  requires jakarta.json;
  requires java.management;
  requires org.apache.commons.compress;
  requires static org.jspecify;

  opens dev.layersandbox.cli to
      info.picocli;
}
