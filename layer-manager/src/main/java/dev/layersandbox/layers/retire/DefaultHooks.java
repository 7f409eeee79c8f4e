package dev.layersandbox.layers.retire;

import static dev.layersandbox.layers.jvm.Hook.on;
import static dev.layersandbox.layers.retire.Recording.quietly;

import dev.layersandbox.layers.jvm.Call;
import dev.layersandbox.layers.jvm.Hook;
import dev.layersandbox.layers.jvm.Jdk;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The settings that are put back: JVM-wide defaults, signal handlers, and those of logging. */
final class DefaultHooks {
  private static final String LOGGER = "java.util.logging.Logger";

  private static final String HTTPS = "javax.net.ssl.HttpsURLConnection";
  private static final String NAMING = "javax.naming.spi.NamingManager";
  private static final String SIGNAL = "jdk.internal.misc.Signal";

  /** Signals are equal by name, and a history needs one object for each. */
  private static final Map<Object, Object> SIGNALS = new ConcurrentHashMap<>();

  private final List<Hook> table = new ArrayList<>();

  private DefaultHooks() {}

  static List<Hook> table() {
    DefaultHooks hooks = new DefaultHooks();
    hooks.addDefaults();
    hooks.addLogging();
    hooks.addSignals();
    return hooks.table;
  }

  private void addDefaults() {
    stream("in", "setIn");
    stream("out", "setOut");
    stream("err", "setErr");
    field("java.lang.System", "props", "setProperties");
    field(
        "java.lang.Thread",
        "defaultUncaughtExceptionHandler",
        "setDefaultUncaughtExceptionHandler");
    field("java.util.TimeZone", "defaultTimeZone", "setDefault");
    field("java.util.Locale", "defaultLocale", "setDefault(Locale)");
    locale("defaultDisplayLocale", Locale.Category.DISPLAY);
    locale("defaultFormatLocale", Locale.Category.FORMAT);
    field("java.io.ObjectInputFilter$Config", "serialFilter", "setSerialFilter");

    field("java.net.ProxySelector", "theProxySelector", "setDefault");
    field("java.net.Authenticator", "theAuthenticator", "setDefault");
    field("java.net.CookieHandler", "cookieHandler", "setDefault");
    field("java.net.ResponseCache", "theResponseCache", "setDefault");
    field("java.net.Socket", "factory", "setSocketImplFactory");
    field("java.net.ServerSocket", "factory", "setSocketFactory");
    field("java.net.DatagramSocket", "factory", "setDatagramSocketImplFactory");
    field("java.net.URL", "factory", "setURLStreamHandlerFactory");
    field("java.net.URLConnection", "factory", "setContentHandlerFactory");
    field("java.net.URLConnection", "fileNameMap", "setFileNameMap");
    field("java.net.HttpURLConnection", "followRedirects", "setFollowRedirects");
    field(HTTPS, "defaultHostnameVerifier", "setDefaultHostnameVerifier");
    field(HTTPS, "defaultSSLSocketFactory", "setDefaultSSLSocketFactory");
    ofClass(
        new Setting(
            "the default SSL context",
            holder -> Internals.optional(holder, "defaultContext"),
            DefaultHooks::restoreSslContext),
        "javax.net.ssl.SSLContext",
        "setDefault");
    field("javax.security.auth.login.Configuration", "configuration", "setConfiguration");

    field("java.sql.DriverManager", "logWriter", "setLogWriter setLogStream");
    field("java.sql.DriverManager", "logStream", "setLogWriter setLogStream");
    field("java.rmi.server.RMISocketFactory", "factory", "setSocketFactory");
    field("java.rmi.server.RMISocketFactory", "handler", "setFailureHandler");
    field(NAMING, "initctx_factory_builder", "setInitialContextFactoryBuilder");
    String builders = Jdk.RELEASE >= 20 ? "com.sun.naming.internal.NamingManagerHelper" : NAMING;
    table.addAll(
        Setting.ofField("the JNDI object factories", "object_factory_builder")
            .setBy(NAMING, "setObjectFactoryBuilder", c -> Internals.type(builders)));
  }

  private void addLogging() {
    for (String property : List.of("Filter", "Level")) {
      Setting setting =
          new Setting(
              "a logger's " + property,
              logger -> Internals.run(logger, "get" + property),
              (logger, value) -> Internals.run(logger, "set" + property, value));
      table.addAll(setting.setBy(LOGGER, "set" + property, Call::receiver));
    }
    Map.of(
            "formatter", "setFormatter",
            "filter", "setFilter",
            "errorManager", "setErrorManager",
            "logLevel", "setLevel")
        .forEach(
            (field, setter) ->
                table.addAll(
                    Setting.ofField("a log handler's " + field, field)
                        .setBy("java.util.logging.Handler", setter, Call::receiver)));
  }

  /** The JDK's table lacks the native handlers, so the old one is taken from the result. */
  private void addSignals() {
    Setting setting =
        new Setting(
            "a signal handler",
            DefaultHooks::handlerOf,
            (signal, handler) -> Internals.run(Internals.type(SIGNAL), "handle", signal, handler));
    Consumer<Call> observer =
        call -> {
          Object signal = SIGNALS.computeIfAbsent(call.argument(0), first -> first);
          setting.changed(signal, call.result(), handlerOf(signal), SIGNAL, "sun.misc.Signal");
        };
    table.add(on(SIGNAL, "handle").after(quietly(observer)));
  }

  private static @Nullable Object handlerOf(Object signal) {
    return Internals.<Map<?, ?>>get(Internals.type(SIGNAL), "handlers").get(signal);
  }

  private void field(String className, String field, String setters) {
    ofClass(Setting.ofField(className + "." + field, field), className, setters);
  }

  private void ofClass(Setting setting, String className, String setters) {
    table.addAll(setting.setBy(className, setters, c -> Internals.type(className)));
  }

  private void stream(String field, String setter) {
    ofClass(
        new Setting(
            "System." + field,
            system -> Internals.optional(system, field),
            (system, stream) -> Internals.run(system, setter + "0", stream)),
        "java.lang.System",
        setter);
  }

  private void locale(String field, Locale.Category category) {
    table.addAll(
        Setting.ofField("the default locale", field)
            .setBy(
                "java.util.Locale",
                "setDefault(Locale$Category,Locale)",
                c -> c.optional(0) == category ? Locale.class : null));
  }

  /** HTTPS connections keep the factory of whichever context was the default at their first use. */
  private static void restoreSslContext(Object holder, @Nullable Object earlier) {
    Object retired = Internals.optional(holder, "defaultContext");
    Internals.set(holder, "defaultContext", earlier);
    Class<?> https = Internals.inUse(HTTPS).orElse(null);
    Object factory = https == null ? null : Internals.optional(https, "defaultSSLSocketFactory");
    if (https != null
        && factory != null
        && retired != null
        && Internals.isA(factory, "sun.security.ssl.SSLSocketFactoryImpl")
        && Internals.optional(factory, "context") == Internals.optional(retired, "contextSpi")) {
      Internals.set(https, "defaultSSLSocketFactory", null);
    }
  }
}
