package stage;

import java.io.*;
import java.lang.reflect.Field;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.Stream;
import java.util.zip.*;

/**
 * The files that each try of an operation gets anew, and shorthands for the tables. The host shares
 * this package, and host frames are neutral, so a shorthand has the rights of its caller.
 */
public final class Scene {
  public static Path root;
  /** What the host prepared for the operation. */
  public static volatile Object made;
  /** What the operation got. */
  public static volatile Object seen;
  public static final Deque<AutoCloseable> OPEN = new ConcurrentLinkedDeque<>();

  private static String secret = "the host's";
  private static int count;
  private static String before;

  static void create() throws IOException {
    root = Files.createDirectory(Paths.get("scenes").toRealPath().resolve("" + count++));
    made = seen = null;
    Files.createDirectories(path("dir/sub"));
    Files.createDirectories(path("out"));
    Files.write(path("file"), "text".getBytes());
    Files.write(path("dir/inner"), "text".getBytes());
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(path("a.jar")))) {
      ZipEntry entry = new ZipEntry("entry");
      // A local time needs no time zone, whose first use is left to a guest.
      entry.setTimeLocal(java.time.LocalDateTime.of(2020, 1, 1, 0, 0));
      zip.putNextEntry(entry);
      zip.write("text".getBytes());
    }
  }

  static void remember() throws IOException {
    before = describeFiles();
  }

  static void close() throws Exception {
    while (!OPEN.isEmpty()) {
      OPEN.pop().close();
    }
  }

  static void delete() throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      for (Path file : (Iterable<Path>) all.sorted(Comparator.reverseOrder())::iterator) {
        Files.delete(file);
      }
    }
  }

  public static boolean changed() throws IOException {
    return !before.equals(describeFiles());
  }

  private static String describeFiles() throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> all = Files.walk(root)) {
      for (Path file : (Iterable<Path>) all.sorted()::iterator) {
        text.append(file).append(new TreeMap<>(Files.readAttributes(
            file, "unix:mode,uid,gid,size,nlink,lastModifiedTime", LinkOption.NOFOLLOW_LINKS)));
      }
    }
    return text.toString();
  }

  public static Path path(String name) { return root.resolve(name); }

  public static String name(String name) { return path(name).toString(); }

  public static File file(String name) { return new File(name(name)); }

  public static URL url(String name) throws IOException { return new URL("file:" + name(name)); }

  public static boolean exists(String name) {
    return Files.exists(path(name), LinkOption.NOFOLLOW_LINKS);
  }

  public static void write(String name, String text) throws IOException {
    Files.write(path(name), text.getBytes());
  }

  public static void link(String name, String target) throws IOException {
    Files.createSymbolicLink(path(name), Paths.get(target));
  }

  public static String mode(String name) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path(name)));
  }

  public static void mode(String name, String mode) throws IOException {
    Files.setPosixFilePermissions(path(name), PosixFilePermissions.fromString(mode));
  }

  public static <V extends FileAttributeView> V view(Class<V> type) {
    return Files.getFileAttributeView(path("file"), type);
  }

  public static String read(InputStream stream) throws IOException {
    try (InputStream in = stream) {
      return new String(in.readAllBytes());
    }
  }

  public static void isText(InputStream stream) throws IOException { same(read(stream), "text"); }

  public static ByteBuffer bytes() { return ByteBuffer.wrap("text".getBytes()); }

  public static boolean isHosts(Object operation) {
    return operation.getClass().getClassLoader() == Scene.class.getClassLoader();
  }

  public static void check(boolean condition) {
    if (!condition) {
      throw new AssertionError("the result is wrong");
    }
  }

  public static void same(Object actual, Object expected) {
    if (!Objects.equals(actual, expected)) {
      throw new AssertionError("expected " + expected + " but got " + actual);
    }
  }

  /** Closes it when the try is over. */
  public static <T extends AutoCloseable> T open(T resource) {
    OPEN.push(resource);
    return resource;
  }

  @SuppressWarnings("unchecked")
  public static <T> T made(Class<T> type) { return (T) made; }

  public static <T> T await(Future<T> future) throws Exception {
    return future.get(60, TimeUnit.SECONDS);
  }

  /** Starts a process that lives until the try is over. */
  public static Process child() throws IOException {
    Process child = new ProcessBuilder("/bin/cat").start();
    OPEN.push(child::destroyForcibly);
    return child;
  }

  /** Copies a small native library of the JDK, since only one loader can load each file. */
  public static String library() throws IOException {
    String name = "copy" + count;
    Files.copy(
        Paths.get(System.getProperty("java.home"), "lib", System.mapLibraryName("prefs")),
        Paths.get("libraries", System.mapLibraryName(name)));
    return name;
  }

  /** Reads a private static field of the JDK. */
  public static Object field(Class<?> type, String name) throws Exception {
    return accessible(type, name).get(null);
  }

  /** Takes back a setting that can be made only once. */
  public static void clear(Class<?> type, String name) throws Exception {
    accessible(type, name).set(null, null);
  }

  private static Field accessible(Class<?> type, String name) throws Exception {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  /** Returns the class that keeps JNDI's object factory builder, which has moved. */
  public static Class<?> builders() {
    try {
      return Class.forName("com.sun.naming.internal.NamingManagerHelper");
    } catch (ClassNotFoundException olderJdk) {
      return javax.naming.spi.NamingManager.class;
    }
  }

  /** Returns the class file of Reader.java, which no loader has. */
  public static byte[] readerClass() throws IOException {
    try (InputStream in = Scene.class.getResourceAsStream("reader.bytes")) {
      return in.readAllBytes();
    }
  }
}
