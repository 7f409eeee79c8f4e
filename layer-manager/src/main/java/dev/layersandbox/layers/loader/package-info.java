/**
 * Class loaders and {@code ModuleLayer}s that obey a plan. They decide nothing themselves. Each
 * open jar belongs to one {@link dev.layersandbox.layers.loader.LayerLoader}. Uses {@code plan},
 * {@code jvm} and {@code policy}.
 */
package dev.layersandbox.layers.loader;
