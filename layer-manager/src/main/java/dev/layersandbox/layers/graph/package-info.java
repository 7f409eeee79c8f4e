/**
 * Draws a plan's layers, loaders and modules: as a text tree, DOT, Mermaid, JSON and HTML. May use
 * {@code spec}, {@code jvm} and {@code plan}.
 */
package dev.layersandbox.layers.graph;
