/**
 * Times deployment into a running JVM against the peers. Uses the public API and the peers' own.
 */
package dev.layersandbox.benchmarks.deploy;
