/**
 * Running layers: deploying a plan, calling into a layer, and starting a main class. May use every
 * other internal package but {@code tooling}.
 */
package dev.layersandbox.layers.runtime;
