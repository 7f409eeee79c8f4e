package dev.layersandbox.layers.policy;

import dev.layersandbox.layers.spec.Right;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The layers on whose behalf code runs, innermost first. The host is no layer. Immutable. */
final class Context {
  static final Context HOST = new Context(List.of());

  final List<Domain> domains;

  Context(List<Domain> domains) {
    this.domains = domains;
  }

  boolean isHost() {
    return domains.isEmpty();
  }

  boolean isLimited() {
    for (Domain domain : domains) {
      if (domain.isLimited()) {
        return true;
      }
    }
    return false;
  }

  Context and(Context outer) {
    if (isHost() || outer == this) {
      return outer;
    }
    if (outer.isHost() || domains.containsAll(outer.domains)) {
      return this;
    }
    List<Domain> both = new ArrayList<>(domains);
    for (Domain domain : outer.domains) {
      if (!both.contains(domain)) {
        both.add(domain);
      }
    }
    return new Context(both);
  }

  /** Returns the layer that stands in the way, or null if the request may go ahead. */
  @Nullable Domain refuser(Request request) {
    return refuser(request, true);
  }

  /** Whether a right that is on or off is on. Asking is no use of it, so nothing is learned. */
  boolean has(Right right) {
    return refuser(new Request(right, "", ""), false) == null;
  }

  private @Nullable Domain refuser(Request request, boolean mayLearn) {
    if (surelyAllows(request) || request.isAlwaysAllowed(this)) {
      return null;
    }
    for (Domain domain : domains) {
      // Where a library may borrow, the caller that could lend is judged in its place.
      if (domain.denies(request)
          || (!domain.grants(request)
              && !borrows(domain)
              && !(mayLearn && domain.learns(request)))) {
        return domain;
      }
    }
    return null;
  }

  /** Whether every layer grants the request itself. Looks nothing up, and learns nothing. */
  boolean surelyAllows(Request request) {
    for (Domain domain : domains) {
      if (!domain.surelyAllows(request)) {
        return false;
      }
    }
    return true;
  }

  private boolean borrows(Domain domain) {
    return lender(domain) != null;
  }

  private @Nullable Domain lender(Domain library) {
    if (library.isLibrary()) {
      for (Domain other : domains) {
        if (other.descendsFrom(library)) {
          return other;
        }
      }
    }
    return null;
  }

  /**
   * Returns the innermost layer, preceded by the callers that it works for as a library. Properties
   * and temp files belong to the first. Empty for the host.
   */
  List<Domain> principals() {
    List<Domain> chain = new ArrayList<>();
    for (Domain next = isHost() ? null : domains.get(0); next != null; next = lender(next)) {
      chain.add(0, next);
    }
    return chain;
  }
}
