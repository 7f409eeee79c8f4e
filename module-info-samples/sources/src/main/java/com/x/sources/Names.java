package com.x.sources;

import java.io.IOException;
import java.net.URI;

/** The samples' entries have the form {@code SCHEME:///NAME}. */
final class Names {
  private Names() {}

  /** Returns a name that cannot lead out of a directory. */
  static String of(URI uri) throws IOException {
    if (uri.getAuthority() != null || !String.valueOf(uri.getPath()).matches("/\\w[\\w.+-]*")) {
      throw new IOException("it is not of the form " + uri.getScheme() + ":///NAME");
    }
    return uri.getPath().substring(1);
  }
}
