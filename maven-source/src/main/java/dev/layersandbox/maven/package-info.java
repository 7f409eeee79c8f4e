/**
 * Turns Maven coordinates into imports. The command line loads this package and Maven Resolver in a
 * loader of their own, and only for {@code repo add}.
 */
@org.jspecify.annotations.NullMarked
package dev.layersandbox.maven;
