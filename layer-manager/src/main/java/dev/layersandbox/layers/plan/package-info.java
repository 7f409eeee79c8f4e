/**
 * Turns definitions into plans: every artifact, its placement, every package's route and every
 * problem. A plan is data; making one runs none of a layer's code and leaves no file open. Uses
 * {@code spec}, {@code jvm} and {@code policy}.
 */
package dev.layersandbox.layers.plan;
