package dev.layersandbox.layers.policy;

import java.util.AbstractMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What {@code System.getProperties()} gives a layer. Single reads and writes go to the layer's
 * present properties; listing shows them as they were when it was made, with its own changes.
 */
@SuppressWarnings("UnsynchronizedOverridesSynchronized") // The layer's table is concurrent.
final class PropertiesView extends Properties {
  private static final long serialVersionUID = 1L;

  private final transient Context context;

  PropertiesView(Context context) {
    this.context = context;
    PropertyHooks.snapshot(context).forEach(super::put);
  }

  String saved(String key) {
    return String.valueOf(super.get(key));
  }

  @Override
  public @Nullable String getProperty(String key) {
    return PropertyHooks.read(context, key, true);
  }

  @Override
  public @Nullable Object get(Object key) {
    String value = key instanceof String ? getProperty((String) key) : null;
    Object other = super.get(key);
    return value != null || other instanceof String ? value : other;
  }

  @Override
  public Object getOrDefault(Object key, Object fallback) {
    Object value = get(key);
    return value == null ? fallback : value;
  }

  @Override
  public boolean containsKey(Object key) {
    return get(key) != null;
  }

  /** Anything but text stays in this view, where it cannot pin the layer. */
  @Override
  public @Nullable Object put(Object key, Object value) {
    Object before = super.put(key, value);
    return key instanceof String && value instanceof String
        ? PropertyHooks.write(context, (String) key, (String) value)
        : before;
  }

  @Override
  public @Nullable Object putIfAbsent(Object key, Object value) {
    Object present = get(key);
    return present != null ? present : put(key, value);
  }

  @Override
  public void putAll(Map<?, ?> more) {
    more.forEach(this::put);
  }

  @Override
  public @Nullable Object remove(Object key) {
    Object before = super.remove(key);
    return key instanceof String ? PropertyHooks.write(context, (String) key, null) : before;
  }

  @Override
  public boolean remove(Object key, Object value) {
    return live().remove(key, value);
  }

  @Override
  public Object replace(Object key, Object value) {
    return live().replace(key, value);
  }

  @Override
  public boolean replace(Object key, Object expected, Object value) {
    return live().replace(key, expected, value);
  }

  @Override
  public void replaceAll(BiFunction<Object, Object, ?> change) {
    new HashMap<>(this).forEach((key, value) -> put(key, change.apply(key, value)));
  }

  @Override
  public Object compute(Object key, BiFunction<Object, Object, ?> change) {
    return live().compute(key, change);
  }

  @Override
  public Object computeIfAbsent(Object key, Function<Object, ?> make) {
    return live().computeIfAbsent(key, make);
  }

  @Override
  public Object computeIfPresent(Object key, BiFunction<Object, Object, ?> change) {
    return live().computeIfPresent(key, change);
  }

  @Override
  public Object merge(Object key, Object value, BiFunction<Object, Object, ?> change) {
    return live().merge(key, value, change);
  }

  @Override
  public void clear() {
    new HashMap<>(this).keySet().forEach(this::remove);
  }

  /** Brings back {@link Map}'s own compound operations, which {@link Properties} overrides. */
  private Map<Object, Object> live() {
    return new AbstractMap<Object, Object>() {
      @Override
      public Set<Entry<Object, Object>> entrySet() {
        return PropertiesView.this.entrySet();
      }

      @Override
      public @Nullable Object get(Object key) {
        return PropertiesView.this.get(key);
      }

      @Override
      public boolean containsKey(Object key) {
        return PropertiesView.this.containsKey(key);
      }

      @Override
      public @Nullable Object put(Object key, Object value) {
        return PropertiesView.this.put(key, value);
      }

      @Override
      public @Nullable Object remove(Object key) {
        return PropertiesView.this.remove(key);
      }
    };
  }

  @Override
  public Object clone() {
    Properties copy = new Properties();
    copy.putAll(this);
    return copy;
  }

  private Object writeReplace() {
    return clone();
  }
}
