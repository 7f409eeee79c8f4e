/**
 * Reports on the class loading of a JVM that has ended. Uses {@code spec}, {@code policy} and
 * {@code loader}.
 *
 * <p>{@code LogFiles} has the loaders' own record, which {@code Searches} reads, and the JVM's,
 * which {@code JvmLog} reads and {@code Lifecycles} interprets. Both carry the time of {@code
 * System.nanoTime}, by which {@code Trace} merges their {@code Event}s.
 */
package dev.layersandbox.layers.trace;
