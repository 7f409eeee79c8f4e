package dev.layersandbox.layers.jvm;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassReader;

/**
 * Initialises a class of the sandbox and all of the sandbox that it refers to. A hook must not be
 * the first to need a class: loading it may open a file, which runs the same hook again.
 */
public final class Preloader {
  private static final String SANDBOX = "dev/layersandbox/layers/";
  private static final int CONSTANT_CLASS = 7;

  private Preloader() {}

  public static void load(Class<?> root) {
    List<String> names = new ArrayList<>(List.of(root.getName().replace('.', '/')));
    for (int next = 0; next < names.size(); next++) {
      String name = names.get(next);
      try (InputStream in = Preloader.class.getResourceAsStream("/" + name + ".class")) {
        Class.forName(name.replace('/', '.'));
        ClassReader reader = new ClassReader(in);
        char[] buffer = new char[reader.getMaxStringLength()];
        for (int item = 1; item < reader.getItemCount(); item++) {
          int offset = reader.getItem(item);
          // The slot after a long or a double has no offset.
          if (offset > 0 && reader.readByte(offset - 1) == CONSTANT_CLASS) {
            String used = reader.readUTF8(offset, buffer);
            if (used.startsWith(SANDBOX) && !names.contains(used)) {
              names.add(used);
            }
          }
        }
      } catch (IOException | ClassNotFoundException e) {
        throw new IllegalStateException("The sandbox's class " + name + " cannot be read", e);
      }
    }
  }
}
