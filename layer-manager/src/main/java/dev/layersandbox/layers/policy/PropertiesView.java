package dev.layersandbox.layers.policy;

import java.util.Map;
import java.util.Properties;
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
  public Object clone() {
    Properties copy = new Properties();
    copy.putAll(this);
    return copy;
  }

  private Object writeReplace() {
    return clone();
  }
}
