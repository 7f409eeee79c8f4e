package dev.layersandbox.layers.retire;

import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.ResponseCache;
import java.util.List;
import java.util.TimeZone;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;

/**
 * Without the agent, a JVM-wide default that is an object of a retiring layer goes back to the last
 * value of the host's that a deployment saw.
 */
final class PublicDefaults<T extends @Nullable Object> {
  private static final List<PublicDefaults<?>> ALL =
      List.of(
          new PublicDefaults<>(() -> System.in, System::setIn),
          new PublicDefaults<>(() -> System.out, System::setOut),
          new PublicDefaults<>(() -> System.err, System::setErr),
          new PublicDefaults<>(
              Thread::getDefaultUncaughtExceptionHandler,
              Thread::setDefaultUncaughtExceptionHandler),
          new PublicDefaults<>(TimeZone::getDefault, TimeZone::setDefault),
          new PublicDefaults<>(ProxySelector::getDefault, ProxySelector::setDefault),
          new PublicDefaults<>(Authenticator::getDefault, Authenticator::setDefault),
          new PublicDefaults<>(CookieHandler::getDefault, CookieHandler::setDefault),
          new PublicDefaults<>(ResponseCache::getDefault, ResponseCache::setDefault),
          new PublicDefaults<>(
              HttpsURLConnection::getDefaultHostnameVerifier,
              HttpsURLConnection::setDefaultHostnameVerifier));

  private final Supplier<T> getter;
  private final Consumer<T> setter;
  private volatile Attempts.Work restorer = () -> {};

  private PublicDefaults(Supplier<T> getter, Consumer<T> setter) {
    this.getter = getter;
    this.setter = setter;
  }

  static void noteHostValues() {
    ALL.forEach(PublicDefaults::note);
  }

  private void note() {
    T value = getter.get();
    if (Owners.definerOf(value) == null) {
      restorer = () -> setter.accept(value);
    }
  }

  static void restore(Ledger layer, Attempts attempts) {
    for (PublicDefaults<?> each : ALL) {
      if (layer.defines(each.getter.get())) {
        attempts.addAsHost("restore a JVM-wide default", each.restorer);
      }
    }
  }
}
