package com.x.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.layersandbox.repository.ArtifactSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;

/** Reads {@code SCHEME:///NAME} from the file {@code NAME.enc}: a nonce, then AES-GCM's output. */
public final class EncryptedSource implements ArtifactSource {
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Path directory;
  private final SecretKey key;

  public EncryptedSource(Path directory, SecretKey key) {
    this.directory = directory;
    this.key = key;
  }

  /** Encrypts a jar into the directory, and returns the file. */
  public Path put(String name, byte[] jar) throws IOException, GeneralSecurityException {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    byte[] sealed = cipher(Cipher.ENCRYPT_MODE, nonce, name).doFinal(jar);
    return Files.write(
        file(name),
        ByteBuffer.allocate(NONCE_BYTES + sealed.length).put(nonce).put(sealed).array());
  }

  @Override
  public InputStream open(URI uri) throws IOException {
    String name = Names.of(uri);
    byte[] file = Files.readAllBytes(file(name));
    if (file.length < NONCE_BYTES + TAG_BYTES) {
      throw new IOException(file(name) + " is cut short");
    }
    try {
      // In one step, so that the tag is checked before any byte is handed out.
      return new ByteArrayInputStream(
          cipher(Cipher.DECRYPT_MODE, file, name)
              .doFinal(file, NONCE_BYTES, file.length - NONCE_BYTES));
    } catch (GeneralSecurityException e) {
      throw new IOException(file(name) + " was changed, or has another key", e);
    }
  }

  @Override
  public boolean mayStore() {
    return false;
  }

  private Path file(String name) {
    return directory.resolve(name + ".enc");
  }

  /** The tag covers the name, so that one artifact cannot be passed off as another. */
  private Cipher cipher(int mode, byte[] nonceFirst, String name) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * 8, nonceFirst, 0, NONCE_BYTES));
    cipher.updateAAD(name.getBytes(UTF_8));
    return cipher;
  }
}
