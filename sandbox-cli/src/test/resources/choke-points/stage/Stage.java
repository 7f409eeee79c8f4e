package stage;

/** What the host does around each try. */
public final class Stage {
  public static void set(Operation operation) throws Throwable {
    Scene.create();
    operation.given();
    Scene.remember();
    Servers.forget();
  }

  public static void strike(Operation operation) throws Throwable {
    operation.undo();
    Scene.close();
    Scene.delete();
  }

  public static String expand(String policy) {
    return Servers.withPorts(policy)
        .replace("$root", Scene.root.toString())
        .replace("$work", Scene.root.getParent().getParent().toString());
  }

  /** Under "sandbox run": runs the named operations, and fails so that any denial is listed. */
  public static void main(String[] names) throws Throwable {
    for (String name : names) {
      ((Operation) Class.forName(name).getConstructor().newInstance()).run();
      Scene.close();
    }
    System.out.println(names.length + " done");
    System.exit(3);
  }
}
