package launched;

import java.util.*;
import stage.*;

/**
 * Does the host's part under "sandbox run", as the child of the guest's layer. Prints the verdict of
 * each named operation's first try.
 */
public final class Launched {
  public static void main(String[] names) throws Throwable {
    java.io.PrintStream out = System.out;
    for (String name : names) {
      Operation own = (Operation) Class.forName(name, true, Scene.class.getClassLoader()).getConstructor().newInstance();
      Stage.set(own);
      try {
        out.println(name + " " + verdict(own, (Operation) Class.forName(name).getConstructor().newInstance()));
      } finally {
        Stage.strike(own);
      }
    }
    System.exit(0);
  }

  private static String verdict(Operation own, Operation guests) throws Throwable {
    Thread.currentThread().setContextClassLoader(guests.getClass().getClassLoader());
    Throwable thrown = null;
    try {
      guests.run();
    } catch (Throwable e) {
      thrown = e;
    }
    Thread.currentThread().setContextClassLoader(Scene.class.getClassLoader());
    boolean traces = Boolean.TRUE.equals(own.effect()) || Scene.changed() || Servers.contacted();
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof SecurityException) {
        return traces ? "left an effect" : "denied";
      }
    }
    return thrown != null ? "failed with " + thrown : own.quiet() && !traces ? "quiet" : "done";
  }
}
