package dev.layersandbox.layers.compare;

import dev.layersandbox.layers.compare.Fault.Cause;
import dev.layersandbox.layers.compare.Finding.Kind;
import dev.layersandbox.layers.compare.Finding.Severity;
import dev.layersandbox.layers.compare.Finding.Where;
import dev.layersandbox.layers.spec.Directive;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Links the classes of one jar in both worlds, and judges what fails. */
final class LinkFindings {
  private final Worlds worlds;
  private final Jar jar;
  private final World.Side classicSide;
  private final World.@Nullable Side layeredSide;
  private final Mismatches mismatches;

  LinkFindings(Worlds worlds, Jar jar, World.Side classicSide, World.@Nullable Side layeredSide) {
    this.worlds = worlds;
    this.jar = jar;
    this.classicSide = classicSide;
    this.layeredSide = layeredSide;
    this.mismatches = new Mismatches(worlds, jar, classicSide);
  }

  /** Reports what could be judged only once every class had been checked. */
  void finish(String mainClass) {
    mismatches.report(jar.classNames.contains(mainClass));
  }

  void check(String className) {
    ClassFile file = jar.file(className);
    if (file == null) {
      return;
    }
    Found classic = classicSide.own(jar, file);
    Found layered =
        layeredSide == null || layeredSide == classicSide ? classic : layeredSide.own(jar, file);
    if (classic.isShadowed() && layered.isShadowed()) {
      return;
    }
    try {
      List<Finding> suspected = new ArrayList<>();
      for (Reference reference : References.atMost(file)) {
        judge(classic, layered, reference, "", suspected::add);
      }
      if (!suspected.isEmpty()) {
        References.exactly(
            file,
            (reference, place) ->
                judge(classic, layered, reference, place, finding -> worlds.report(jar, finding)));
      }
    } catch (IndexOutOfBoundsException
        | IllegalArgumentException
        | NullPointerException
        | NegativeArraySizeException damaged) {
      jar.markUnreadable(className, damaged);
    }
  }

  private void judge(
      Found classic, Found layered, Reference reference, String place, Consumer<Finding> findings) {
    Fault inClassic = Linker.check(classic, reference);
    Fault inLayers = layered == classic ? inClassic : Linker.check(layered, reference);
    if (inClassic == null && inLayers == null) {
      if (worlds.plainClassPath) {
        judgeAsModules(classic, reference, place, findings);
      }
    } else if (inClassic != null && inLayers != null && inClassic.cause == inLayers.cause) {
      if (inClassic.cause == Cause.NO_CLASS) {
        worlds.absent.add(reference.ownerName());
      } else if (classic.isShadowed()) {
        inBoth(inLayers, Where.LAYERED, layered, reference, place, findings);
      } else {
        Where where = layeredSide == null || layered.isShadowed() ? Where.CLASSIC : Where.BOTH;
        inBoth(inClassic, where, classic, reference, place, findings);
      }
    } else {
      if (inClassic != null && !classic.isShadowed()) {
        findings.accept(inOne(inClassic, Where.CLASSIC, classic, layered, reference, place));
      }
      if (inLayers != null && !layered.isShadowed()) {
        findings.accept(inOne(inLayers, Where.LAYERED, layered, classic, reference, place));
      }
    }
  }

  private void judgeAsModules(
      Found caller, Reference reference, String place, Consumer<Finding> findings) {
    Found target = caller.side.find(reference.owner);
    if (target != null
        && target.jar != null
        && target.jar != jar
        && !target.packageName.equals(caller.packageName)
        && !target.jar.wouldExport(target.packageName, jar)) {
      findings.accept(
          new Finding(
              Severity.AS_MODULES,
              Kind.INACCESSIBLE,
              Where.BOTH,
              Cause.NOT_EXPORTED.words + target.origin(),
              reference.ownerName(),
              Cause.NOT_EXPORTED.error,
              place,
              "use what " + target.origin() + " exports, or plan on --add-exports"));
    }
  }

  /** Published jars have such references in code that is never reached, unless a copy fits them. */
  private void inBoth(
      Fault fault,
      Where where,
      Found caller,
      Reference reference,
      String place,
      Consumer<Finding> findings) {
    Found target = Objects.requireNonNull(fault.target);
    Jar fitting = fittingCopy(target, fault.cause, reference);
    String remedy;
    if (fitting != null) {
      remedy =
          "the copy in "
              + fitting
              + " fits, but is shadowed: keep one version that suits all,"
              + " or give each its own layer";
    } else if (fault.cause == Cause.NOT_EXPORTED) {
      remedy = "if this code is reached, add " + exports(target, "ALL-UNNAMED");
    } else {
      remedy = "if this code is reached, use versions of the two that were built for each other";
    }
    Found culprit = Mismatches.culprit(caller, target, fault.cause, reference);
    Severity severity = fitting == null ? Severity.WARNING : Severity.FAILS;
    Finding finding = finding(severity, fault.cause, where, culprit, reference, place, remedy);
    // Only the exact pass gives a place.
    if (fitting == null
        && !place.isEmpty()
        && culprit.jar != null
        && culprit.jar != jar
        && finding.kind == Kind.LINKAGE) {
      mismatches.add(caller, culprit, culprit.jar, finding);
    } else {
      findings.accept(finding);
    }
  }

  private Finding inOne(
      Fault fault,
      Where where,
      Found caller,
      Found otherCaller,
      Reference reference,
      String place) {
    Found elsewhere = otherCaller.side.find(reference.owner);
    Found target = Objects.requireNonNull(fault.target != null ? fault.target : elsewhere);
    String remedy;
    if (fault.cause == Cause.NO_CLASS) {
      remedy =
          where == Where.CLASSIC
              ? "Ext cannot see App: move both jars to the same side, or run it in layers"
              : "unless it is optional, put "
                  + target.origin()
                  + " where "
                  + caller.side.plan.name
                  + " sees it: in that loader or a parent";
    } else if (fault.cause == Cause.NOT_READ) {
      remedy = "add --add-reads " + moduleName(caller) + "=" + moduleName(target);
    } else if (fault.cause == Cause.NOT_EXPORTED) {
      remedy = "add " + exports(target, moduleName(caller));
    } else if (fault.cause == Cause.TWO_CLASSES) {
      remedy = "keep one copy of the classes in these signatures, in a parent of both";
    } else if (elsewhere == null || elsewhere.jar == target.jar) {
      remedy = "keep the jars that share these classes and packages in one loader, in one version";
    } else if (where == Where.CLASSIC) {
      remedy =
          "run it in layers, where it gets "
              + elsewhere.origin()
              + ", or keep one version that suits all";
    } else {
      remedy = "give its layer " + elsewhere.origin() + ", which it gets on the class path";
    }
    return finding(Severity.FAILS, fault.cause, where, target, reference, place, remedy);
  }

  private static String moduleName(Found type) {
    return type.module.isNamed() ? type.module.getName() : Directive.ALL_UNNAMED;
  }

  private static String exports(Found target, String user) {
    return "--add-exports " + moduleName(target) + "/" + target.packageName + "=" + user;
  }

  private static Finding finding(
      Severity severity,
      Cause cause,
      Where where,
      Found target,
      Reference reference,
      String place,
      String remedy) {
    boolean ofModules = cause == Cause.NOT_READ || cause == Cause.NOT_EXPORTED;
    Kind kind =
        cause == Cause.NO_CLASS ? Kind.INVISIBLE : ofModules ? Kind.INACCESSIBLE : Kind.LINKAGE;
    return new Finding(
        severity,
        kind,
        where,
        cause.words + target.origin(),
        kind == Kind.LINKAGE ? reference.toString() : reference.ownerName(),
        cause.error,
        place,
        remedy);
  }

  /**
   * Returns a jar whose copy of the target, or of a supertype, differs in just what is at fault.
   */
  private @Nullable Jar fittingCopy(Found target, Cause cause, Reference reference) {
    boolean inherited = reference.isMember() && !reference.name.equals("<init>");
    for (Found used : inherited ? target.lineage().forFields : List.of(target)) {
      for (Jar other : worlds.jars.holding(used.file.name)) {
        ClassFile copy = other == used.jar || used.jar == null ? null : other.file(used.file.name);
        if (copy == null) {
          continue;
        }
        Integer flags = inherited ? flagsWithin(other, copy, reference) : copy.member(reference);
        boolean lacksMember = cause == Cause.NO_METHOD || cause == Cause.NO_FIELD;
        if ((flags != null && !flags.equals(used.file.member(reference)))
            || (!lacksMember && used == target && copy.access != used.file.access)) {
          return other;
        }
      }
    }
    return null;
  }

  /** Looks for a member in a class and in those of its supertypes that are in the same jar. */
  private static @Nullable Integer flagsWithin(Jar holder, ClassFile start, Reference reference) {
    Set<String> seen = new HashSet<>();
    Deque<ClassFile> pending = new ArrayDeque<>(List.of(start));
    while (!pending.isEmpty()) {
      ClassFile next = pending.remove();
      if (next.member(reference) != null) {
        return next.member(reference);
      }
      next.supertypes().stream()
          .filter(seen::add)
          .map(holder::file)
          .filter(Objects::nonNull)
          .forEach(pending::add);
    }
    return null;
  }
}
