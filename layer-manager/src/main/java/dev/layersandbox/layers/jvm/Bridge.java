package dev.layersandbox.layers.jvm;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The JDK cannot see this code, so hooks call it through an array in a class that is added to a
 * package which {@code java.base} does not export.
 */
final class Bridge {
  static final String PACKAGE = "jdk.internal.vm.annotation";
  static final String TABLE = "hooks";

  private final Function<?, ?>[] table;

  /** Until {@link #connect}, every hook lets its method run. */
  Bridge(String name, byte[] classFile, int hookCount, Collection<String> hookedClasses)
      throws Throwable {
    table = new Function<?, ?>[hookCount];
    Arrays.fill(table, new Dispatch(null, 0));
    // Loaded now, because loading it from inside a hook could run into that hook again.
    Object unused = new Call(new Object[0], 0);

    Lookup lookup = AgentLink.trustedLookup();
    JvmAccess.define(null, name, classFile, null);
    lookup
        .findStaticSetter(Class.forName(name, true, null), TABLE, Function[].class)
        .invokeExact(table);
    MethodHandle export =
        lookup.findVirtual(
            Module.class, "implAddExports", methodType(void.class, String.class, Module.class));
    for (String hooked : hookedClasses) {
      Module module = Jdk.ownerOf(Classes.packageOf(hooked));
      if (module != null) {
        export.invokeExact(Object.class.getModule(), PACKAGE, module);
      }
    }
  }

  void connect(List<Hook> hooks) {
    for (int i = 0; i < table.length; i++) {
      table[i] = new Dispatch(hooks.get(i).action, hooks.get(i).fields.size());
    }
  }

  /** The hooked code takes its own array back as the sign to go on. */
  private static final class Dispatch implements Function<@Nullable Object[], @Nullable Object> {
    private final @Nullable Function<Call, @Nullable Object> action;
    private final int fieldCount;

    Dispatch(@Nullable Function<Call, @Nullable Object> action, int fieldCount) {
      this.action = action;
      this.fieldCount = fieldCount;
    }

    @Override
    public @Nullable Object apply(@Nullable Object[] values) {
      Object answer = action == null ? Call.PROCEED : action.apply(new Call(values, fieldCount));
      return answer == Call.PROCEED ? values : answer;
    }
  }
}
