/**
 * The embedding API. Describe a layer with a {@link dev.layersandbox.layers.LayerSpec}, deploy it
 * with a {@link dev.layersandbox.layers.LayerManager}, and call it through the {@link
 * dev.layersandbox.layers.Layer}.
 *
 * <p>Behind it, data flows one way through the packages {@code spec}, {@code plan}, {@code loader}
 * and {@code runtime}.
 */
package dev.layersandbox.layers;
