package com.x.cases;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;

/** Case 7: a class from loading to unloading, and what damaged bytes do. */
public class Lifecycle {
  private static final String SUBJECT = "com.x.cases.Subject";

  /** Its parent is the bootstrap loader, so it sees the JDK and nothing of this program. */
  private static class Throwaway extends ClassLoader {
    Throwaway() {
      super(null);
    }

    Class<?> define(byte[] bytes) {
      return defineClass(SUBJECT, bytes, 0, bytes.length);
    }
  }

  public static void main(String[] args) throws Exception {
    byte[] bytes = classFile();
    WeakReference<Class<?>> subject = live(bytes);
    for (int i = 0; i < 100 && subject.get() != null; i++) {
      System.gc();
    }
    System.out.println("unload: " + (subject.get() == null ? "collected" : "still there"));

    tryDamaged("cut short", Arrays.copyOf(bytes, bytes.length / 2));
    // In "bipush 42; ireturn", the last becomes "areturn".
    String code = new String(bytes, ISO_8859_1).replace("\20\52\254", "\20\52\260");
    tryDamaged("returns an int as an object", code.getBytes(ISO_8859_1));
  }

  private static WeakReference<Class<?>> live(byte[] bytes) throws ReflectiveOperationException {
    System.out.println("load");
    Class<?> subject = new Throwaway().define(bytes);
    System.out.println("link and initialise");
    initialise(subject);
    System.out.println("use: " + subject.getMethod("answer").invoke(null));
    try {
      subject.getMethod("useMissingClass").invoke(null);
    } catch (InvocationTargetException e) {
      System.out.println("resolve, only now: " + e.getCause());
    }
    return new WeakReference<>(subject);
  }

  private static void tryDamaged(String damage, byte[] bytes) throws ClassNotFoundException {
    String step = "loading";
    try {
      Class<?> subject = new Throwaway().define(bytes);
      step = "linking";
      initialise(subject);
    } catch (LinkageError e) {
      System.out.println(damage + ": " + e.getClass().getSimpleName() + " when " + step);
    }
  }

  private static void initialise(Class<?> type) throws ClassNotFoundException {
    Class.forName(type.getName(), true, type.getClassLoader());
  }

  private static byte[] classFile() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (InputStream in = Lifecycle.class.getResourceAsStream("Subject.class")) {
      for (int next = in.read(); next >= 0; next = in.read()) {
        bytes.write(next);
      }
    }
    return bytes.toByteArray();
  }
}
