package dev.layersandbox.layers.loader;

import java.io.IOException;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** Some classes of one unchanged jar, inflated and verified earlier. Thread safe. */
public interface ReadyClasses {
  /** Takes the name that a loader asks for. Null says only that the jar itself must be read. */
  byte @Nullable [] classFile(String entry);

  /** For an entry that {@link #classFile} returned. */
  CodeSigner @Nullable [] signers(String entry);

  /** Has at least what describes and seals packages. */
  @Nullable Manifest manifest() throws IOException;

  /** Whether the jar at this real path is still the one that the classes came from. */
  boolean isOf(Path jar);

  /** Whether the jar that they came from had this SHA-256. */
  boolean haveDigest(String sha256);
}
