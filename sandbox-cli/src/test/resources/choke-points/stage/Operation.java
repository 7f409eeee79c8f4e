package stage;

/** One "do" line of a table. Only {@link #run} is a guest's work; the host does the rest. */
public interface Operation {
  void run() throws Throwable;

  /** The policy under which it is tried first. */
  default String under() { return ""; }

  /** What the second try is granted, or null if there is no second try. */
  default String grant() { return null; }

  default void given() throws Throwable {}

  /** Null if the operation checks its own result. */
  default Boolean effect() throws Throwable { return null; }

  default boolean quiet() throws Throwable { return false; }

  default void undo() throws Throwable {}
}
