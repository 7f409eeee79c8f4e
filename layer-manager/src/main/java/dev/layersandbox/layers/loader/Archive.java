package dev.layersandbox.layers.loader;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An open jar or directory. Entry names are as a class loader gets them. Thread safe. */
abstract class Archive implements Closeable {
  final Path path;
  final URI uri;
  final URL location;

  /**
   * The JDK spells a module's URLs its own way: {@code file:///}, and a slash after a directory.
   */
  final boolean ofModule;

  Archive(Path realPath, boolean ofModule) throws IOException {
    this.path = realPath;
    this.ofModule = ofModule;
    this.uri = realPath.toUri();
    String text = uriText();
    this.location = (text.equals(uri.toString()) ? uri : URI.create(text)).toURL();
  }

  /** "!/" in a directory's name would end the file part of a jar: URL. */
  final String uriText() {
    return uri.toString().replace("!", "%21");
  }

  abstract @Nullable URL find(String name) throws IOException;

  abstract @Nullable InputStream stream(String name) throws IOException;

  /**
   * Judges the callers before they get an entry's content. A directory's files are judged as files.
   */
  void checkReadable(String name) {}

  abstract Stream<String> list() throws IOException;

  /** A class as it is defined. */
  static final class ClassFile {
    final byte[] bytes;
    final CodeSigner @Nullable [] signers;
    final boolean wasReady;

    ClassFile(byte[] bytes, CodeSigner @Nullable [] signers, boolean wasReady) {
      this.bytes = bytes;
      this.signers = signers;
      this.wasReady = wasReady;
    }
  }

  @Nullable ClassFile classFile(String name) throws IOException {
    try (InputStream in = stream(name)) {
      if (in == null) {
        return null;
      }
      Prefetch.refuseUnready(name);
      return new ClassFile(in.readAllBytes(), null, false);
    }
  }

  void defined(String className, ClassFile file) {}

  @Nullable Manifest manifest() throws IOException {
    return null;
  }

  static String encode(String name) throws IOException {
    try {
      // Not toASCIIString, which would normalise accents and so name another entry.
      String quoted = new URI(null, null, "/./" + name, null).getRawPath().substring(3);
      StringBuilder ascii = new StringBuilder();
      for (byte b : quoted.getBytes(UTF_8)) {
        if (b >= 0) {
          ascii.append((char) b);
        } else {
          ascii.append('%').append(Integer.toHexString(b & 0xff));
        }
      }
      return ascii.toString();
    } catch (URISyntaxException e) {
      throw new IOException(name + " cannot be part of a URL", e);
    }
  }
}
