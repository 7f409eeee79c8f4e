package dev.layersandbox.layers.retire;

import static dev.layersandbox.layers.jvm.Hook.on;
import static dev.layersandbox.layers.retire.Recording.quietly;

import dev.layersandbox.layers.jvm.Hook;
import java.security.Provider;
import java.security.Security;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a layer's security providers out of the JVM's list. The JDK refuses a second provider of
 * one name, so the one that a replacement brought waits here and then takes the old one's place.
 */
final class SecurityProviders {
  private static final String LIST = "sun.security.jca.ProviderList";

  /** These keep objects of whichever provider comes first when they are initialised. */
  private static final List<String> CAPTORS =
      List.of(
          "java.util.UUID$Holder",
          "java.io.File$TempDirectory",
          "java.nio.file.TempFileHelper",
          "sun.security.jca.JCAUtil$CachedSecureRandomHolder",
          "com.sun.crypto.provider.SunJCE$SecureRandomHolder",
          "sun.security.ssl.NamedGroup",
          "sun.security.ssl.SignatureScheme");

  private static final List<Offer> OFFERS = new ArrayList<>();

  private SecurityProviders() {}

  private static final class Offer {
    final Ledger owner;
    final Provider provider;
    final String name;
    final boolean refused;

    Offer(Ledger owner, Provider provider, boolean refused) {
      this.owner = owner;
      this.provider = provider;
      this.name = provider.getName();
      this.refused = refused;
    }
  }

  /** The policy has had its say by the time that the JDK comes here. */
  static List<Hook> table() {
    return List.of(
        on(LIST, "insertAt").before(quietly(c -> forestallCapture(c.argument(1)))),
        on(LIST, "insertAt")
            .after(quietly(c -> offered(c.argument(1), c.result() == c.argument(0)))));
  }

  private static void forestallCapture(Provider provider) {
    if (Owners.definerOf(provider) != null) {
      CAPTORS.forEach(Internals::initialiseIfPresent);
    }
  }

  /** A parent's provider stays with the parent, since its other children count on it too. */
  private static void offered(Provider provider, boolean refused) {
    Ledger owner = Owners.definerOf(provider);
    if (owner == null && !refused) {
      owner = Owners.caller(null, LIST, "java.security.Security");
    }
    if (owner == null || owner.closed) {
      return;
    }
    Offer offer = new Offer(owner, provider, refused);
    synchronized (OFFERS) {
      OFFERS.removeIf(
          old ->
              old.owner == offer.owner && old.name.equals(offer.name) && (old.refused || !refused));
      OFFERS.add(offer);
    }
  }

  static void remove(Ledger layer, Attempts attempts) {
    synchronized (OFFERS) {
      for (Offer offer : OFFERS) {
        if (offer.owner == layer) {
          attempts.addAsHost("remove the security provider " + offer.name, () -> replace(offer));
        }
      }
      OFFERS.removeIf(offer -> offer.owner == layer);
    }
  }

  @SuppressWarnings("ReferenceEquality") // Providers are equal if their properties are.
  private static void replace(Offer old) {
    Provider[] installed = Security.getProviders();
    for (int i = 0; i < installed.length; i++) {
      if (installed[i] == old.provider) {
        Security.removeProvider(old.name);
        Provider next = waitingAs(old.name);
        if (next != null) {
          Security.insertProviderAt(next, i + 1);
        }
      }
    }
  }

  private static @Nullable Provider waitingAs(String name) {
    synchronized (OFFERS) {
      for (Offer offer : OFFERS) {
        if (offer.refused && offer.name.equals(name)) {
          return offer.provider;
        }
      }
      return null;
    }
  }
}
