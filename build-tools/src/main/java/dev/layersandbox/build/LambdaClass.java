package dev.layersandbox.build;

import static dev.layersandbox.build.ClassFiles.OBJECT;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * The one class behind all of a host's lambdas of one interface. An instance has the number of its
 * lambda, on which the interface's method switches, and what that lambda captured.
 */
final class LambdaClass {
  /** Starts as the JVM's names do, which is how the sandbox's messages recognise a lambda. */
  static final String INFIX = "$$Lambdas$";

  private static final Field ID = new Field("id", Type.INT_TYPE);

  private final Type self;
  private final Type implemented;
  private final Method method;
  private final List<Lambda> lambdas = new ArrayList<>();

  /** The lambdas share the fields for their captures. */
  private final List<Field> fields = new ArrayList<>(List.of(ID));

  private record Field(String name, Type type) {}

  private record Lambda(Method factory, List<Field> captures, Type signature, Target target) {}

  LambdaClass(String name, Type implemented, Method method) {
    this.self = Type.getObjectType(name);
    this.implemented = implemented;
    this.method = method;
  }

  boolean isFor(Type otherInterface, Method otherMethod) {
    return implemented.equals(otherInterface) && method.equals(otherMethod);
  }

  /**
   * Adds a lambda, and returns the call that makes it from the captured values.
   *
   * @param signature the interface's method, with the type arguments of this lambda filled in
   */
  MethodInsnNode add(Type[] captured, Type signature, Target target) {
    List<Field> captures = new ArrayList<>();
    for (Type type : captured) {
      captures.add(freeField(Conversions.isPrimitive(type) ? type : OBJECT, captures));
    }
    Method factory = new Method("lambda" + lambdas.size(), implemented, captured);
    lambdas.add(new Lambda(factory, captures, signature, target));
    return new MethodInsnNode(
        INVOKESTATIC, self.getInternalName(), factory.getName(), factory.getDescriptor());
  }

  private Field freeField(Type type, List<Field> taken) {
    for (Field field : fields) {
      if (!field.equals(ID) && field.type().equals(type) && !taken.contains(field)) {
        return field;
      }
    }
    Field added = new Field("captured" + fields.size(), type);
    fields.add(added);
    return added;
  }

  byte[] toByteArray() {
    ClassWriter writer = ClassFiles.generate(self.getInternalName(), implemented.getInternalName());
    writeConstructor(writer);
    for (int id = 0; id < lambdas.size(); id++) {
      writeFactory(writer, id);
    }
    writeSwitch(writer);
    return writer.toByteArray();
  }

  private Method constructor() {
    return new Method(
        "<init>", Type.VOID_TYPE, fields.stream().map(Field::type).toArray(Type[]::new));
  }

  /** The fields are final, so that a lambda is safe to share however it is published. */
  private void writeConstructor(ClassWriter writer) {
    GeneratorAdapter code = new GeneratorAdapter(ACC_PRIVATE, constructor(), null, null, writer);
    code.loadThis();
    code.invokeConstructor(OBJECT, Method.getMethod("void <init>()"));
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      writer.visitField(
          ACC_PRIVATE | ACC_FINAL, field.name(), field.type().getDescriptor(), null, null);
      code.loadThis();
      code.loadArg(i);
      code.putField(self, field.name(), field.type());
    }
    code.returnValue();
    code.endMethod();
  }

  private void writeFactory(ClassWriter writer, int id) {
    Lambda lambda = lambdas.get(id);
    GeneratorAdapter code = new GeneratorAdapter(ACC_STATIC, lambda.factory(), null, null, writer);
    if (lambda.captures().isEmpty()) {
      // Kept on first use. An initialiser that once ran out of stack would fail for good.
      String kept = lambda.factory().getName();
      writer.visitField(ACC_PRIVATE | ACC_STATIC, kept, self.getDescriptor(), null, null);
      Label done = code.newLabel();
      code.getStatic(self, kept, self);
      code.dup();
      code.ifNonNull(done);
      code.pop();
      construct(code, id);
      code.dup();
      code.putStatic(self, kept, self);
      code.mark(done);
    } else {
      construct(code, id);
    }
    code.returnValue();
    code.endMethod();
  }

  private void construct(GeneratorAdapter code, int id) {
    code.newInstance(self);
    code.dup();
    for (Field field : fields) {
      int argument = lambdas.get(id).captures().indexOf(field);
      if (field.equals(ID)) {
        code.push(id);
      } else if (argument >= 0) {
        code.loadArg(argument);
      } else {
        Conversions.pushDefault(code, field.type());
      }
    }
    code.invokeConstructor(self, constructor());
  }

  private void writeSwitch(ClassWriter writer) {
    GeneratorAdapter code = new GeneratorAdapter(ACC_PUBLIC, method, null, null, writer);
    Label[] cases = Stream.generate(Label::new).limit(lambdas.size()).toArray(Label[]::new);
    if (cases.length > 1) {
      load(code, ID);
      code.visitTableSwitchInsn(0, cases.length - 1, cases[0], cases);
    }
    for (int id = 0; id < cases.length; id++) {
      Lambda lambda = lambdas.get(id);
      code.mark(cases[id]);
      lambda.target().call(code, () -> pushArguments(code, lambda));
      Conversions.convert(code, lambda.target().result(), method.getReturnType());
      code.returnValue();
    }
    code.endMethod();
  }

  private void pushArguments(GeneratorAdapter code, Lambda lambda) {
    Type[] wanted = lambda.target().parameters();
    int next = 0;
    for (Field field : lambda.captures()) {
      load(code, field);
      Conversions.convert(code, field.type(), wanted[next++]);
    }
    Type[] erased = method.getArgumentTypes();
    Type[] declared = lambda.signature().getArgumentTypes();
    for (int i = 0; i < erased.length; i++) {
      code.loadArg(i);
      Conversions.convert(code, erased[i], declared[i]);
      Conversions.convert(code, declared[i], wanted[next++]);
    }
  }

  private void load(GeneratorAdapter code, Field field) {
    code.loadThis();
    code.getField(self, field.name(), field.type());
  }
}
