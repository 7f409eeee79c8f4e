package dev.layersandbox.layers.jvm;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One row of a hook table: some methods of a JDK class, and what happens when they run.
 *
 * <p>Methods are written {@code name} for every overload, {@code name(A,B)} with simple type names,
 * {@code name(A,*)} for those that start so, and are separated by spaces. Each must be found, or
 * the hooks are not installed; one that ends in {@code ?} exists only in some JDKs.
 */
public final class Hook {
  enum Point {
    ENTRY,
    EXIT,
    THROW,
    BEFORE_CALL,
    INSTEAD_OF_CALL
  }

  final List<String> classNames;
  final List<String> methods;
  List<String> fields = List.of();
  String callee = "";
  Point point = Point.ENTRY;
  boolean mayAnswer;
  Function<Call, @Nullable Object> action = call -> Call.PROCEED;
  private boolean applies = true;

  private Hook(List<String> classNames, String methods) {
    this.classNames = classNames;
    this.methods = List.of(methods.split(" ", -1));
  }

  /** A class of a module that this JVM does not have is skipped. */
  public static Hook on(String className, String methods) {
    return new Hook(List.of(className), methods);
  }

  /**
   * For classes that differ by platform: hooks the methods wherever in the hierarchies they are.
   */
  public static Hook on(List<Class<?>> types, String methods) {
    List<String> names = new ArrayList<>();
    for (Class<?> type : types) {
      for (Class<?> c = type; c != null && c.getName().startsWith("sun."); c = c.getSuperclass()) {
        if (!names.contains(c.getName())) {
          names.add(c.getName());
        }
      }
    }
    return new Hook(names, methods);
  }

  public Hook since(int release) {
    return onlyIf(Jdk.RELEASE >= release);
  }

  public Hook until(int release) {
    return onlyIf(Jdk.RELEASE <= release);
  }

  public Hook onlyIf(boolean condition) {
    applies &= condition;
    return this;
  }

  /** Passes these fields of the receiver, which a subclass cannot fake as it could a getter. */
  public Hook fields(String... names) {
    fields = List.of(names);
    return this;
  }

  /** Runs first. The action may throw, and may replace arguments. */
  public Hook before(Consumer<Call> check) {
    action =
        call -> {
          check.accept(call);
          return Call.PROCEED;
        };
    return this;
  }

  /** Runs first. What it returns is the method's result, unless that is {@link Call#PROCEED}. */
  public Hook answer(Function<Call, @Nullable Object> answer) {
    mayAnswer = true;
    action = answer;
    return this;
  }

  /** Runs on a normal return. The action may replace the result. */
  public Hook after(Consumer<Call> observer) {
    point = Point.EXIT;
    return before(observer);
  }

  /**
   * Runs when the method throws, with the exception as the call's result. What it returns is the
   * method's result, unless that is {@link Call#PROCEED}. Not for a method that has a handler.
   */
  public Hook recover(Function<Call, @Nullable Object> answer) {
    point = Point.THROW;
    action = answer;
    return this;
  }

  /**
   * Runs where the method calls {@code name}. The arguments are that call's receiver and its own.
   */
  public Hook beforeCall(String name, Consumer<Call> check) {
    point = Point.BEFORE_CALL;
    callee = name;
    return before(check);
  }

  /** Like {@link #beforeCall}, but makes the call itself. */
  public Hook insteadOfCall(String name, Function<Call, @Nullable Object> replacement) {
    point = Point.INSTEAD_OF_CALL;
    callee = name;
    action = replacement;
    return this;
  }

  boolean applies() {
    String first = classNames.get(0);
    return applies && Jdk.ownerOf(Classes.packageOf(first)) != null;
  }
}
