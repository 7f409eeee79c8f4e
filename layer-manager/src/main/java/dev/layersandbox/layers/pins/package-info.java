/**
 * Names what still holds a retired layer. Uses {@code spec}, {@code jvm}, {@code policy}, {@code
 * loader} and {@code retire}.
 *
 * <p>{@code HeapSearch} goes breadth first from the roots that Java can see until it meets
 * something of the {@code Target}. It reads fields and calls no method of what it finds. {@code
 * Wording} turns each path of {@code Step}s into text, and {@code Pins} keeps only that text.
 */
package dev.layersandbox.layers.pins;
