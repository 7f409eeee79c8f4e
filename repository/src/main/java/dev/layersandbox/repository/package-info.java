/**
 * Where artifacts are kept and what they hold. A {@link dev.layersandbox.repository.Repository} is
 * a managed store or a plain directory of jars; an {@link dev.layersandbox.repository.Artifact} is
 * the facts about one jar or class directory, with no file left open.
 */
package dev.layersandbox.repository;
