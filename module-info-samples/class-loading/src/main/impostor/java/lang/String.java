package java.lang;

public final class String {
  public static void impostor() {}
}
