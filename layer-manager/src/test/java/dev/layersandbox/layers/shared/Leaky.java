package dev.layersandbox.layers.shared;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.objectweb.asm.Label;

/** An API whose signatures lead out of its package. */
public interface Leaky {
  Map<String, List<? extends Tag[]>> tags();

  Inner inner();

  /** Reached only through a signature. */
  interface Inner {
    void mark(Label label);
  }
}
