/**
 * Compares whole processes. A {@code Program} writes a {@code Job}; each {@code Contender} turns
 * that into a {@code Launch}; the benchmarks run the launches by turns and judge the figures.
 */
package dev.layersandbox.benchmarks.launch;
