/** Open, because the layer manager reads the agent's one private field. */
@SuppressWarnings("module") // The command line is compiled later.
open module dev.layersandbox.agent {
  requires transitive java.instrument;
  requires static org.jspecify;

  exports dev.layersandbox.agent to
      java.instrument,
      dev.layersandbox.cli;
}
