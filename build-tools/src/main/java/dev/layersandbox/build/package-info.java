/**
 * Does to a module's compiled classes what would otherwise be done at each launch: makes the
 * classes of its lambdas, then lists the classes that its hooks need. Names of classes have slashes
 * here, as in class files. Uses ASM and nothing of the sandbox.
 */
@NullMarked
package dev.layersandbox.build;

import org.jspecify.annotations.NullMarked;
