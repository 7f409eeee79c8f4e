/**
 * The running JVM: which modules are the JDK's, and the few things that take the agent. Uses no
 * other internal package.
 */
package dev.layersandbox.layers.jvm;
