/** What only the command line needs, exported to it alone. May use every other package. */
package dev.layersandbox.layers.tooling;
