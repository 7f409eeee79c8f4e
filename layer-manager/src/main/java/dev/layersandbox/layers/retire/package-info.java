/**
 * Undoes what a layer left in the JVM. Uses {@code jvm} and {@code policy}.
 *
 * <ol>
 *   <li>{@code Recording} installs the hook tables, whose rows say what a registration is and how
 *       it is undone. {@code Owners} finds whose it is, and it goes into that layer's {@code
 *       Ledger}.
 *   <li>{@code Leftovers} retires the layer: {@code Stopping} ends its activity, the ledger's
 *       registrations are undone, and {@code ThreadLinks} and {@code JdkCaches} cut the references
 *       that are cheaper to search for than to record.
 *   <li>Without the agent, {@code PublicSearch} does what the JDK's public API allows.
 * </ol>
 */
package dev.layersandbox.layers.retire;
