package dev.layersandbox.layers.cache;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What one run loaded from jars. It is written as it happens, so that a killed run leaves it too.
 */
final class Recording {
  private static final String FILE = "layers";

  final List<String> jvmOptions = new ArrayList<>();

  /** By path. */
  final Map<String, String> stamps = new LinkedHashMap<>();

  final List<Use> uses = new ArrayList<>();

  /** One class, as one loader defined it. */
  static final class Use {
    final String loader;
    final String jar;
    final String className;

    Use(String loader, String jar, String className) {
      this.loader = loader;
      this.jar = jar;
      this.className = className;
    }
  }

  /** False also if another JDK or build made it. */
  static boolean isWaitingIn(Entry entry) {
    try (DataInputStream in = open(entry)) {
      return in.readUTF().equals(entry.identity);
    } catch (IOException absent) {
      return false;
    }
  }

  private static DataInputStream open(Entry entry) throws IOException {
    return new DataInputStream(
        new BufferedInputStream(new FileInputStream(new File(entry.recording, FILE))));
  }

  Recording(Entry entry) throws IOException {
    try (DataInputStream in = open(entry)) {
      String unusedIdentity = in.readUTF();
      for (int left = in.readInt(); left > 0; left--) {
        jvmOptions.add(in.readUTF());
      }
      for (int left = in.readInt(); left > 0; left--) {
        stamps.put(in.readUTF(), in.readUTF());
      }
      List<String> jars = new ArrayList<>(stamps.keySet());
      try {
        while (true) {
          uses.add(new Use(in.readUTF(), jars.get(in.readInt()), in.readUTF()));
        }
      } catch (EOFException end) {
        // The run may still be writing.
      }
    }
  }

  /** Thread safe. */
  static final class Writer {
    private final DataOutputStream out;
    private final Map<Path, Integer> jars = new HashMap<>();
    private boolean failed;

    Writer(Entry entry, List<String> jvmOptions, Map<Path, String> stamps) throws IOException {
      out =
          new DataOutputStream(
              new BufferedOutputStream(new FileOutputStream(new File(entry.recording, FILE))));
      out.writeUTF(entry.identity);
      out.writeInt(jvmOptions.size());
      for (String option : jvmOptions) {
        out.writeUTF(option);
      }
      out.writeInt(stamps.size());
      for (Map.Entry<Path, String> jar : stamps.entrySet()) {
        jars.put(jar.getKey(), jars.size());
        out.writeUTF(jar.getKey().toString());
        out.writeUTF(jar.getValue());
      }
      out.flush();
    }

    synchronized void add(String loader, Path jar, String className) {
      Integer index = jars.get(jar);
      if (index != null && !failed) {
        // Stays set if this thread runs out of stack in the middle of a record.
        failed = true;
        try {
          out.writeUTF(loader);
          out.writeInt(index);
          out.writeUTF(className);
          out.flush();
          failed = false;
        } catch (IOException diskFull) {
          // The program goes on without it.
        }
      }
    }
  }
}
