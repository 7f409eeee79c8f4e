/** Artifacts in and out. Knows nothing of layers. */
@org.jspecify.annotations.NullMarked
module dev.layersandbox.repository {
  requires jakarta.json;
  requires static org.apache.commons.compress;
  requires static org.jspecify;

  exports dev.layersandbox.repository;

  uses jakarta.json.spi.JsonProvider;
}
