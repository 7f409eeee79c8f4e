package dev.layersandbox.cli;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.ParameterDeclarations;

/** Runs a test once for each {@link Jdk} in a range of releases. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "{0}", allowZeroInvocations = true)
@ArgumentsSource(EachJdk.Provider.class)
@interface EachJdk {
  int from() default 9;

  int to() default Integer.MAX_VALUE;

  final class Provider implements ArgumentsProvider {
    @Override
    public Stream<Arguments> provideArguments(
        ParameterDeclarations parameters, ExtensionContext context) {
      EachJdk range = context.getRequiredTestMethod().getAnnotation(EachJdk.class);
      return Jdk.all().stream()
          .filter(jdk -> jdk.release() >= range.from() && jdk.release() <= range.to())
          .map(Arguments::of);
    }
  }
}
