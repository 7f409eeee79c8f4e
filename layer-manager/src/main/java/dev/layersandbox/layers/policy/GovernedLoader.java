package dev.layersandbox.layers.policy;

import java.security.SecureClassLoader;

/** A class loader whose classes act for one layer. */
public abstract class GovernedLoader extends SecureClassLoader {
  static {
    registerAsParallelCapable();
  }

  final Context context;

  protected GovernedLoader(String name, ClassLoader parent, Domain domain) {
    super(name, parent);
    this.context = domain.alone;
  }

  public final boolean actsFor(Domain domain) {
    return context == domain.alone;
  }

  /** Whether this loader's code has used a class, which may be the JDK's. */
  public final boolean hasUsed(String className) {
    return findLoadedClass(className) != null;
  }

  public final boolean isRetired() {
    return context.domains.get(0).retired;
  }

  /** Tells whoever runs the layer. */
  protected final void warn(String text) {
    context.domains.get(0).observer.warn(text);
  }
}
