package dev.layersandbox.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.layersandbox.fixtures.JarBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rewritten classes do what the compiler's did. */
class LambdasTest {
  private static final String SUPPLIER =
      Fixture.main("", "Supplier<String> s = () -> \"one\"; show(s.get());");

  @TempDir Path directory;

  @Test
  void argumentsAreWidenedBoxedAndUnboxed() throws Exception {
    assertBothShow(
        "3 3.0 1.5 Integer 4 5 97 6.0 7 false 8 b",
        """
        static long asLong(long v) { return v; }
        static double asDouble(double v) { return v; }
        static short asShort(short v) { return v; }
        static boolean not(boolean v) { return !v; }
        static char next(char v) { return ++v; }
        static String kind(Number v) { return v.getClass().getSimpleName(); }
        interface OfFloat { double apply(float v); }
        """,
        """
        show(((IntToLongFunction) Main::asLong).applyAsLong(3));
        show(((LongToDoubleFunction) Main::asDouble).applyAsDouble(3));
        show(((OfFloat) Main::asDouble).apply(1.5f));
        show(((IntFunction<String>) Main::kind).apply(1));
        show(((ToLongFunction<Long>) Main::asLong).applyAsLong(4L));
        show(((ToLongFunction<Integer>) Main::asLong).applyAsLong(5));
        show(((ToLongFunction<Character>) Main::asLong).applyAsLong('a'));
        show(((ToDoubleFunction<Float>) Main::asDouble).applyAsDouble(6f));
        show(((Function<Byte, Short>) Main::asShort).apply((byte) 7));
        show(((Predicate<Boolean>) Main::not).test(true));
        show(((IntFunction<Integer>) Objects::requireNonNull).apply(8));
        show(((UnaryOperator<Character>) Main::next).apply('a'));
        """);
  }

  @Test
  void resultsAreWidenedBoxedUnboxedCastAndDropped() throws Exception {
    assertBothShow(
        "2 2.0 2 7 98 9 true x wide 1",
        """
        static Integer boxed() { return 7; }
        static Character letter() { return 'b'; }
        static long wide() { show("wide"); return 1; }
        interface Text { String get(); }
        """,
        """
        show(((LongSupplier) "ab"::length).getAsLong());
        show(((DoubleSupplier) "ab"::length).getAsDouble());
        show(((Supplier<Object>) "ab"::length).get());
        show(((LongSupplier) Main::boxed).getAsLong());
        show(((IntSupplier) Main::letter).getAsInt());
        show(((LongSupplier) Optional.of(9)::get).getAsLong());
        show(((BooleanSupplier) Optional.of(true)::get).getAsBoolean());
        show(((Text) Optional.of("x")::get).get());
        ((Runnable) Main::wide).run();
        List<String> list = new ArrayList<>();
        ((Consumer<String>) list::add).accept("y");
        show(list.size());
        """);
  }

  @Test
  void wrongTypesAndNullsFailAlike() throws Exception {
    assertBothShow(
        "ClassCastException ClassCastException NullPointerException NullPointerException",
        "",
        """
        Consumer text = (Consumer<String>) Main::show;
        failure(() -> text.accept(1));
        ToLongFunction number = (ToLongFunction<Integer>) Long::reverse;
        failure(() -> number.applyAsLong(1L));
        failure(() -> number.applyAsLong(null));
        String none = null;
        failure(() -> { IntSupplier unused = none::length; });
        """);
  }

  @Test
  void lambdasOfOneInterfaceShareAClassAndKeepTheirOwnCaptures() throws Exception {
    Fixture fixture =
        assertBothShow(
            "1 2 3.0 4.0 true c 5 6 s 7 t s 8 1 true false",
            """
            static Supplier<Object> constant() { return () -> 0; }
            static Supplier<Object> of(Object value) { return () -> value; }
            """,
            """
            int i = 1, j = 8; long l = 2; float f = 3; double d = 4; boolean z = true; char c = 'c';
            byte b = 5; short h = 6; String s = "s".trim(), t = "t".trim(); int[] a = {7};
            Supplier<Object> all = () -> i + " " + l + " " + f + " " + d + " " + z + " " + c
                + " " + b + " " + h + " " + s + " " + a[0];
            Supplier<Object> some = () -> t + " " + s + " " + j + " " + i;
            show(all.get());
            show(some.get());
            show(constant() == constant());
            show(of(1) == of(1));
            """);

    assertThat(fixture.files()).containsOnlyKeys("Main.class", "Main$$Lambdas$Supplier.class");
    assertThat(fixture.files().values()).allMatch(bytes -> bytes.getShort(6) == 53);
  }

  @Test
  void everyKindOfTargetIsCalled() throws Exception {
    assertBothShow(
        "ab made3 2 0 [] [1, 2] 4 secret inner other",
        """
        String name = "";
        public Main() {}
        private Main(long n) { name = "made" + n; }
        private static String secret() { return "secret"; }
        class Inner { public String toString() { return "inner" + name; } }
        interface Supplier<T> { T other(); }
        """,
        """
        show(((Function<String, StringBuilder>) StringBuilder::new).apply("ab"));
        show(((IntFunction<Main>) Main::new).apply(3).name);
        show(((IntFunction<int[]>) int[]::new).apply(2).length);
        show(((ToIntFunction<ArrayList<?>>) Collection::size).applyAsInt(new ArrayList<>()));
        show(((java.util.function.Supplier<Object>) List::of).get());
        show(((BiFunction<Integer, Integer, Object>) Arrays::asList).apply(1, 2));
        show(((IntSupplier) new StringBuilder("four")::length).getAsInt());
        show(((Supplier<Object>) Main::secret).other());
        show(((Supplier<Object>) Inner::new).other());
        show(((Supplier<Object>) () -> "other").other());
        """);
  }

  @Test
  void aSubclassOverridesNoPrivateTargetAndInheritedTargetsStayReachable() throws Exception {
    assertBothShow(
        "base base sub base base null",
        """
        static class Base extends ClassLoader {
          private String own() { return "base"; }
          String open() { return "base"; }
          Supplier<String> lambda() { return () -> own(); }
          Supplier<String> reference() { return this::own; }
          Supplier<String> virtual() { return this::open; }
          Function<String, Object> inherited() { return this::findLibrary; }
        }
        static class Sub extends Base {
          String own() { return "sub"; }
          String open() { return "sub"; }
          Supplier<String> lambda(int sameSyntheticName) { return () -> own(); }
          Supplier<String> parent() { return super::open; }
          Supplier<String> outer() { Base base = this; return base::own; }
        }
        """,
        """
        Sub sub = new Sub();
        show(sub.lambda().get());
        show(sub.reference().get());
        show(sub.virtual().get());
        show(sub.parent().get());
        show(sub.outer().get());
        show(sub.inherited().apply("x"));
        """);
  }

  @Test
  void aLambdaThatIsNeverMadeMayUseMissingClasses() throws Exception {
    Fixture fixture =
        new Fixture(directory)
            .compile(
                Fixture.main(
                    """
                    static class Base {}
                    static class Absent extends Base {}
                    static void take(Base base) {}
                    static Consumer<Absent> unused() { return Main::take; }
                    """,
                    "((Consumer<String>) Main::show).accept(\"ran\");"))
            .process();
    Files.delete(fixture.classes().resolve("p/Main$Absent.class"));
    Files.delete(fixture.classes().resolve("p/Main$Base.class"));

    assertThat(fixture.run()).isEqualTo("ran");
  }

  @Test
  void interfacesSerializableLambdasAndNamedClassesAreLeftAlone() throws IOException {
    Fixture fixture =
        new Fixture(directory)
            .compile(
                "package p; interface Host { static Runnable r() { return () -> {}; } }",
                "package p; class Alt { Object r = (Runnable & java.io.Serializable) () -> {}; }",
                "package p; class Named { Runnable r = () -> {}; }");
    Map<String, ByteBuffer> compiled = fixture.files();

    assertThat(fixture.process("p.Named").files()).isEqualTo(compiled);
  }

  @Test
  void aNewerClassVersionIsRefused() {
    Fixture fixture = new Fixture(directory);
    JarBuilder.of(SUPPLIER).javac("--release", "11").explodeTo(fixture.classes());

    assertThatThrownBy(fixture::process).hasMessage("p/Main must be compiled with --release 9");
  }

  @Test
  void aSecondRunWritesNothing() throws IOException {
    Fixture fixture = new Fixture(directory).compile(SUPPLIER).process();
    Map<String, ByteBuffer> first = fixture.files();
    Path host = fixture.classes().resolve("p/Main.class");
    Files.setLastModifiedTime(host, FileTime.fromMillis(0));

    assertThat(fixture.process().files()).isEqualTo(first);
    assertThat(Files.getLastModifiedTime(host).toMillis()).isZero();
  }

  @Test
  void aPartialRebuildGivesWhatACleanOneDoes() throws IOException {
    String kept = "package p; class Kept { Runnable r = () -> {}; }";
    String removed = "package p; class Removed { Runnable r = () -> {}; }";
    String edited = Fixture.main("", "((Runnable) () -> show(2)).run();");
    Fixture old = new Fixture(directory.resolve("old")).compile(SUPPLIER, kept, removed).process();
    Fixture clean = new Fixture(directory.resolve("clean")).compile(edited, kept).process();

    Files.delete(old.classes().resolve("p/Removed.class"));

    assertThat(old.compile(edited).process().files()).isEqualTo(clean.files());
  }

  private Fixture assertBothShow(String expected, String members, String statements)
      throws Exception {
    Fixture fixture = new Fixture(directory).compile(Fixture.main(members, statements));
    assertThat(fixture.run()).as("as compiled").isEqualTo(expected);
    assertThat(fixture.process().run()).as("rewritten").isEqualTo(expected);
    assertThat(fixture.files().values())
        .noneMatch(bytes -> ISO_8859_1.decode(bytes).toString().contains("LambdaMetafactory"));
    return fixture;
  }
}
