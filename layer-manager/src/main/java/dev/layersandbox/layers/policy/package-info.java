/**
 * Enforces each layer's policy. Uses {@code spec} and {@code jvm}.
 *
 * <ol>
 *   <li>{@code Enforcement} installs the hook tables ({@code FileHooks}, {@code NetworkHooks} and
 *       so on) in the JDK's own choke points.
 *   <li>A hook describes the operation as a {@code Request} and hands it to the {@code Guard}.
 *   <li>{@code Callers} finds who is asking: a {@code Context} of {@code Domain}s, one for each
 *       layer on the stack and for the owner of the thread or task. {@code CallerSearch} has the
 *       rules.
 *   <li>Every domain must allow the request, unless it is the JDK's own {@code Housekeeping}.
 * </ol>
 *
 * <p>A guest can reach any public member here by reflection. So all state is private or
 * package-private, and no public member gives a caller more than it has.
 */
package dev.layersandbox.layers.policy;
