package dev.layersandbox.cli;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Stands in for the JDK's internal annotation that leaves a method out of stack traces. */
@Retention(RetentionPolicy.RUNTIME)
@interface HiddenFrame {}
