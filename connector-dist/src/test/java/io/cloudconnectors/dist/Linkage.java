package io.cloudconnectors.dist;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** What a jar uses of SeaTunnel, and whether one version of SeaTunnel has it all. */
final class Linkage {
  private static final String SEATUNNEL = "org/apache/seatunnel/";

  /** A class if the name is empty; otherwise a field, a method or a constructor. */
  private record Use(String owner, String name, String descriptor) {}

  private final Set<Use> uses = new HashSet<>();

  /** The jar's classes that extend or implement one of SeaTunnel's. */
  private final List<String> heirs = new ArrayList<>();

  Linkage(Map<String, byte[]> files) {
    Remapper recorder =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String name) {
            return note(name, "", "").owner();
          }

          @Override
          public String mapMethodName(String owner, String name, String descriptor) {
            return note(owner, name, descriptor).name();
          }

          @Override
          public String mapFieldName(String owner, String name, String descriptor) {
            return note(owner, name, descriptor).name();
          }
        };
    files.forEach((name, bytes) -> {
      if (name.endsWith(".class")
          && new String(bytes, StandardCharsets.ISO_8859_1).contains(SEATUNNEL)) {
        ClassReader reader = new ClassReader(bytes);
        reader.accept(new ClassRemapper(new ClassWriter(0), recorder), ClassReader.SKIP_DEBUG);
        heirs.add(reader.getClassName());
      }
    });
  }

  private Use note(String owner, String name, String descriptor) {
    Use use = new Use(owner, name, descriptor);
    if (owner.startsWith(SEATUNNEL)) {
      uses.add(use);
    }
    return use;
  }

  List<String> faults(ClassLoader loader) {
    List<String> faults = new ArrayList<>();
    for (Use use : uses) {
      try {
        Class<?> owner = load(use.owner(), loader);
        if (!use.name().isEmpty()
            && members(owner).noneMatch((use.name() + use.descriptor())::equals)) {
          faults.add("missing: " + use);
        }
      } catch (ClassNotFoundException | LinkageError e) {
        faults.add(use + ": " + e);
      }
    }
    for (String heir : heirs) {
      try {
        unimplemented(load(heir, loader))
            .forEach(method -> faults.add(heir + " does not implement " + method));
      } catch (ClassNotFoundException | LinkageError e) {
        faults.add(heir + ": " + e);
      }
    }
    return faults;
  }

  private static Class<?> load(String name, ClassLoader loader) throws ClassNotFoundException {
    return Class.forName(name.replace('/', '.'), false, loader);
  }

  private static Stream<String> members(Class<?> type) {
    return Stream.of(
            // An interface has Object's methods too, but does not list them.
            Stream.concat(Stream.of(type.getMethods()), Stream.of(Object.class.getMethods()))
                .map(method -> method.getName() + Type.getMethodDescriptor(method)),
            Stream.of(type.getFields())
                .map(field -> field.getName() + Type.getDescriptor(field.getType())),
            Stream.of(type.getDeclaredConstructors())
                .filter(constructor ->
                    (constructor.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
                .map(constructor -> "<init>" + Type.getConstructorDescriptor(constructor)))
        .flatMap(names -> names);
  }

  private static Stream<Method> unimplemented(Class<?> type) {
    return Modifier.isAbstract(type.getModifiers())
        ? Stream.empty()
        : Stream.of(type.getMethods()).filter(method -> Modifier.isAbstract(method.getModifiers()));
  }
}
