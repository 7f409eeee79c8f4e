package dev.layersandbox.layers.loader;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;

/** Lets a limited layer read one resource of a shared package, and no more of the host's jar. */
final class SharedResource extends URLStreamHandler {
  private final URL original;

  private SharedResource(URL original) {
    this.original = original;
  }

  static URL of(URL original) throws IOException {
    return new URL(
        original.getProtocol(),
        original.getHost(),
        original.getPort(),
        original.getFile(),
        new SharedResource(original));
  }

  @Override
  protected URLConnection openConnection(URL url) throws IOException {
    // A URL made relative to this one keeps the handler, wherever it points.
    if (!url.getFile().equals(original.getFile())) {
      return new URL(url.toString()).openConnection();
    }
    return new URLConnection(url) {
      @Override
      public void connect() {}

      @Override
      public InputStream getInputStream() throws IOException {
        return AsHost.run(original::openStream);
      }
    };
  }
}
