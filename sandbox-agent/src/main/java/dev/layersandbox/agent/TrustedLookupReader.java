package dev.layersandbox.agent;

import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Field;
import java.util.concurrent.Callable;

/** Works only as the copy that the layer manager defines in a loader of its own. */
public final class TrustedLookupReader implements Callable<Object> {
  @Override
  public Object call() throws ReflectiveOperationException {
    Field field = Lookup.class.getDeclaredField("IMPL_LOOKUP");
    field.setAccessible(true);
    return field.get(null);
  }
}
