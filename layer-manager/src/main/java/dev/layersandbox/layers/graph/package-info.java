/**
 * Draws a plan as a text tree, DOT, Mermaid or JSON, and a comparison as a web page. May use {@code
 * spec}, {@code jvm}, {@code plan} and {@code compare}.
 */
package dev.layersandbox.layers.graph;
