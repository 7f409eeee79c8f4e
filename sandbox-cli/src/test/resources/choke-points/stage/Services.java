package stage;

/** A security provider whose protected methods anyone can call. */
public final class Services extends java.security.Provider {
  public Services() {
    super("stage", "1", "");
    add("first");
  }

  public void add(String name) { putService(new Service(this, "Stage", name, "none", null, null)); }

  public void drop(String name) { removeService(getService("Stage", name)); }
}
