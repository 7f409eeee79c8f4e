package dev.layersandbox.layers.policy;

import static dev.layersandbox.layers.jvm.Hook.on;

import dev.layersandbox.layers.jvm.Call;
import dev.layersandbox.layers.jvm.Hook;
import dev.layersandbox.layers.jvm.WeakIdentityMap;
import dev.layersandbox.layers.policy.FileRequest.Use;
import dev.layersandbox.layers.spec.Right;
import java.net.Authenticator;
import java.nio.file.Path;
import java.security.Provider;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The choke points of JVM-wide settings, which take the right {@code jvm}. */
final class SettingsHooks {
  /** Providers that the JDK's registry has handed out or taken in. Others are their maker's own. */
  private static final WeakIdentityMap<Boolean> INSTALLED = new WeakIdentityMap<>();

  private SettingsHooks() {}

  static List<Hook> table() {
    return List.of(
        setting("java.lang.System", "setIn setOut setErr", "the standard streams"),
        setting(
            "java.lang.Thread",
            "setDefaultUncaughtExceptionHandler",
            "the default exception handler"),
        setting("java.util.Locale", "setDefault", "the default locale"),
        setting("java.util.TimeZone", "setDefault", "the default time zone"),

        // Network defaults. The defaults themselves are mutable, or hold the host's secrets.
        setting("java.net.ProxySelector", "setDefault", "the default proxy selector"),
        setting("java.net.Authenticator", "setDefault", "the default authenticator"),
        setting("java.net.CookieHandler", "setDefault", "the default cookie handler"),
        setting("java.net.ResponseCache", "setDefault", "the default response cache"),
        secret("java.net.Authenticator", "the default authenticator"),
        on("java.net.Authenticator", "requestPasswordAuthentication")
            .answer(SettingsHooks::password),
        secret("java.net.CookieHandler", "the default cookie handler"),
        secret("java.net.ResponseCache", "the default response cache"),
        setting("javax.net.ssl.SSLContext", "setDefault", "the default SSL context"),
        setting("java.net.Socket", "setSocketImplFactory", "the socket factory"),
        setting("java.net.ServerSocket", "setSocketFactory", "the socket factory"),
        setting("java.net.DatagramSocket", "setDatagramSocketImplFactory", "the socket factory"),
        setting("java.net.URL", "setURLStreamHandlerFactory", "the URL handlers"),
        setting(
            "java.net.URLConnection",
            "setContentHandlerFactory setFileNameMap",
            "the URL defaults"),
        setting("java.net.HttpURLConnection", "setFollowRedirects", "the URL defaults"),
        setting(
            "javax.net.ssl.HttpsURLConnection",
            "setDefaultHostnameVerifier setDefaultSSLSocketFactory",
            "the HTTPS defaults"),
        setting(
            "javax.naming.spi.NamingManager",
            "setObjectFactoryBuilder setInitialContextFactoryBuilder",
            "the JNDI factories"),
        setting(
            "java.rmi.server.RMISocketFactory",
            "setSocketFactory setFailureHandler",
            "the RMI defaults"),

        // Security.
        setting(
            "java.security.Security",
            "insertProviderAt removeProvider setProperty",
            "the security settings"),
        on("java.security.Security", "insertProviderAt")
            .before(c -> INSTALLED.put(c.argument(0), true)),
        on("sun.security.jca.ProviderConfig", "getProvider").after(c -> markInstalled(c.result())),
        on(
                "java.security.Provider",
                "put putAll putIfAbsent remove replace replaceAll compute computeIfAbsent computeIfPresent merge clear load"
                    + " putService removeService")
            .before(c -> changeProvider(c.receiver())),
        setting(
            "java.io.ObjectInputFilter$Config",
            "setSerialFilter setSerialFilterFactory?",
            "the serial filter"),
        setting(
            "javax.security.auth.login.Configuration",
            "setConfiguration",
            "the login configuration"),

        // Logging and JDBC.
        setting(
            "java.util.logging.LogManager",
            "reset readConfiguration updateConfiguration",
            "the logging configuration"),
        setting("java.sql.DriverManager", "setLogWriter setLogStream", "the JDBC log"),
        on("java.sql.DriverManager", "deregisterDriver").before(c -> deregister(c.optional(0))));
  }

  /** These also write files, which even a layer with {@code jvm} needs a grant for. */
  static List<Hook> ofPreferences() {
    return List.of(
        on("java.util.prefs.Preferences", "userRoot")
            .before(c -> preferences("user", "user.home", ".java/.userPrefs")),
        on("java.util.prefs.Preferences", "systemRoot")
            .before(c -> preferences("system", "", ".systemPrefs")));
  }

  private static Hook setting(String className, String methods, String what) {
    return on(className, methods).before(c -> Guard.require(Right.JVM, "change", what));
  }

  /** To a layer without {@code jvm} it reads as unset. The JDK still uses it for that layer. */
  private static Hook secret(String className, String what) {
    return on(className, "getDefault")
        .after(
            c -> {
              if (c.result() != null && isHidden(what)) {
                c.replaceResult(null);
              }
            });
  }

  private static boolean isHidden(String what) {
    return Callers.reader().refuser(new Request(Right.JVM, "get", what)) != null;
  }

  private static @Nullable Object password(Call call) {
    boolean asksItsOwn = call.optional(0) instanceof Authenticator;
    return asksItsOwn || !isHidden("the default authenticator") ? Call.PROCEED : null;
  }

  private static void markInstalled(@Nullable Provider provider) {
    if (provider != null && INSTALLED.get(provider) == null) {
      INSTALLED.put(provider, true);
    }
  }

  private static void changeProvider(Provider provider) {
    if (INSTALLED.get(provider) != null) {
      Guard.require(Right.JVM, "change", "an installed security provider");
    }
  }

  private static void deregister(@Nullable Object driver) {
    if (driver != null
        && !Frames.contextOf(driver.getClass()).domains.containsAll(Callers.innermost().domains)) {
      Guard.require(Right.JVM, "deregister", "another layer's JDBC driver");
    }
  }

  /** The JDK writes preferences from its own thread, so their directory is judged here. */
  private static void preferences(String kind, String baseProperty, String folder) {
    Guard.require(Right.JVM, "use", "the " + kind + " preferences");
    Properties real = PropertyHooks.real();
    String base =
        real.getProperty(
            "java.util.prefs." + kind + "Root", real.getProperty(baseProperty, "/etc/.java"));
    Path root = FileChecks.toPath(base + "/" + folder);
    // If the system's directory is missing, the JDK makes one in its own home instead.
    boolean fallsBack = kind.equals("system") && (root == null || !RealPaths.isDirectory(root));
    FileChecks.named(Use.WRITE, (fallsBack ? JdkFiles.HOME : base) + "/" + folder);
  }
}
