package dev.layersandbox.layers.spec;

import java.util.Locale;

/** A key of a policy. */
public enum Right {
  READ,
  WRITE,
  CONNECT,
  LISTEN,
  EXEC,
  ENV,
  PROPERTY,
  EXIT,
  JVM,
  NATIVE,
  UNSAFE;

  /** Returns the JSON key, which is also the end of the flag. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Right ofKey(String key) {
    return valueOf(key.toUpperCase(Locale.ROOT));
  }

  /** Whether the right names resources, or is simply on or off. */
  public boolean takesValues() {
    return compareTo(EXIT) < 0;
  }
}
