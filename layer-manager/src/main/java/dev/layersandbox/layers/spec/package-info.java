/**
 * What was asked for. JSON, flags and builders all make the same immutable {@link
 * dev.layersandbox.layers.spec.LayerDefinition}, whose parts remember where they were written.
 * Reads no artifact and uses no other internal package.
 */
package dev.layersandbox.layers.spec;
