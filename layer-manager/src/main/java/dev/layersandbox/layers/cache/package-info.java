/**
 * The launch cache. {@code bin/sandbox} picks an {@link dev.layersandbox.layers.cache.Entry} by the
 * command, and starts the JVM with its class-data archive. {@link
 * dev.layersandbox.layers.cache.LaunchCache} takes from the entry whatever still fits, and in the
 * first run makes a {@code Recording}, from which {@link dev.layersandbox.layers.cache.Filler}
 * fills it in another process. No plan and no right is kept: each launch works those out again.
 * Uses {@code jvm}, {@code plan} and {@code loader}.
 */
package dev.layersandbox.layers.cache;
