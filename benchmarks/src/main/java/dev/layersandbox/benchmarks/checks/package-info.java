/** Times the policy's checks against the SecurityManager's. Uses the public API and JMH. */
package dev.layersandbox.benchmarks.checks;
