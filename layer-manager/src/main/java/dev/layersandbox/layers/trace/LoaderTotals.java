package dev.layersandbox.layers.trace;

import java.util.HashSet;
import java.util.Set;

/** What one loader did for all classes, chosen or not. */
final class LoaderTotals {
  final Set<String> found = new HashSet<>();
  long requests;
  long delegatingNanos;
  long findingNanos;
}
