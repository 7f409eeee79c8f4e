package dev.layersandbox.layers.policy;

import dev.layersandbox.layers.Denial;
import dev.layersandbox.layers.spec.Problem;
import dev.layersandbox.layers.spec.Right;
import java.lang.StackWalker.StackFrame;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Judges requests, and words and reports the denials. */
final class Guard {
  private Guard() {}

  static void require(Right right, String action, String resource) {
    check(new Request(right, action, resource));
  }

  /** Throws a {@link SecurityException} unless the callers may do this. */
  static void check(Request request) {
    Domain refuser = refuser(request);
    if (refuser != null) {
      throw deny(refuser, request);
    }
  }

  /** Judges for rights that were captured earlier, on another thread. */
  static void check(Request request, Context context) {
    Domain refuser = context.refuser(request);
    if (refuser != null) {
      throw deny(refuser, request);
    }
  }

  /**
   * Judges a file operation. The host's paths need not be resolved, nor a granted one's callers.
   */
  static void check(FileRequest.Use use, Path path, boolean followLink) {
    Callers.State state = Callers.state();
    if (state.unchecked || !Enforcement.isActive()) {
      return;
    }
    Request request = null;
    if (!state.wasUnlimited && LiveDomains.areFew()) {
      request = new FileRequest(use, path, followLink);
      if (LiveDomains.allAllow(request)) {
        return;
      }
    }
    Context context = Callers.contextForResource();
    state.wasUnlimited = !context.isLimited();
    if (context.isLimited()) {
      request = request == null ? new FileRequest(use, path, followLink) : request;
      Domain refuser = refuser(request, context);
      if (refuser != null) {
        throw deny(refuser, request);
      }
    }
  }

  static @Nullable Domain refuser(Request request) {
    if (!Enforcement.isActive() || Callers.isUnchecked() || LiveDomains.allAllow(request)) {
      return null;
    }
    return refuser(
        request,
        request.right.compareTo(Right.EXEC) <= 0
            ? Callers.contextForResource()
            : Callers.context());
  }

  private static @Nullable Domain refuser(Request request, Context context) {
    if (!context.isLimited()) {
      return null;
    }
    // A layer that is learning would note the JDK's housekeeping as its own need.
    if (isLearning(context)) {
      return Housekeeping.covers(request) ? null : context.refuser(request);
    }
    Domain refuser = context.refuser(request);
    return refuser == null || Housekeeping.covers(request) ? null : refuser;
  }

  /**
   * Asks without a denial or a note being made of it, for operations that have a quiet fallback.
   */
  static boolean permits(Request request) {
    return Callers.isUnchecked()
        || LiveDomains.allAllow(request)
        || isLearning(Callers.context())
        || refuser(request) == null;
  }

  static boolean isLearning(Context context) {
    for (Domain domain : context.domains) {
      if (domain.isLearning()) {
        return true;
      }
    }
    return false;
  }

  /** Reports the denial, and returns the exception for it. */
  static SecurityException deny(Domain domain, Request request) {
    String frame = frameOf(domain);
    Problem message =
        new Problem(
                "",
                ("layer \""
                        + domain.name
                        + "\" may not "
                        + request.action
                        + " "
                        + oneLine(request.resource))
                    .trim())
            .with("asked by", oneLine(frame));
    String obstacle = domain.obstacle(request);
    String key = request.right.key();
    if (obstacle.isEmpty()) {
      String flag =
          "--allow-"
              + key
              + (request.grant().isEmpty() ? "" : "=" + quoted(oneLine(request.grant())));
      message.with("grant with", flag + ", or \"" + key + "\" in the layer's policy");
    } else {
      message.with("because", obstacle);
    }
    Denial denial = new Denial(domain.name, key, request.resource, frame, message.toString());
    domain.denials.incrementAndGet();
    tell(() -> domain.observer.denied(denial));
    SecurityException exception = new SecurityException(denial.toString());
    // The trace starts in the JDK method that was refused.
    exception.setStackTrace(
        Arrays.stream(exception.getStackTrace())
            .dropWhile(element -> element.getClassName().startsWith("dev.layersandbox.layers."))
            .toArray(StackTraceElement[]::new));
    return exception;
  }

  /** Calls an observer as the host. One that a guest wrote is still limited by its own frames. */
  static void tell(Runnable observer) {
    Object unused = Callers.runAsUndeclared(Context.HOST, Executors.callable(observer));
  }

  /** Returns the domain's innermost frame. */
  static String frameOf(Domain domain) {
    StackFrame other = null;
    for (StackFrame frame : Callers.frames()) {
      if (Frames.contextOf(frame.getDeclaringClass()).domains.contains(domain)) {
        return Frames.describe(frame);
      }
      if (other == null && !Frames.isJdk(frame.getDeclaringClass())) {
        other = frame;
      }
    }
    return (other == null ? "the JDK" : Frames.describe(other))
        + ", in a thread or task of this layer";
  }

  private static String oneLine(String text) {
    return text.replace('\n', '?');
  }

  /** The flag is meant to be pasted into a shell, and a guest chose its value. */
  private static String quoted(String value) {
    return value.matches("[\\w@%+=:,./-]*") ? value : "'" + value.replace("'", "'\\''") + "'";
  }
}
