package dev.layersandbox.repository;

import org.jspecify.annotations.Nullable;

/** An artifact or repository cannot be used. The message names the file and the cause. */
public final class RepositoryException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  RepositoryException(String message) {
    super(message);
  }

  RepositoryException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
