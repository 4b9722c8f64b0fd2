package dev.tablewalk.mapper.internal.reflect;

import dev.tablewalk.mapper.Creator;
import dev.tablewalk.mapper.Ignore;
import dev.tablewalk.mapper.Naming;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A class's fields, and method handles to read them and to make an instance. Fields decide; accessors are used where they exist. */
public final class ReflectedClass {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    /** A field, with its getter if it has one, and all the getters and setters on which it may be annotated. */
    public record ReflectedField(Field field, @Nullable Method accessor, List<Method> related, Type type) {
        public String name() {
            return field.getName();
        }

        public MemberAnnotations annotations() {
            return new MemberAnnotations(Stream.<AnnotatedElement>concat(Stream.of(field), related.stream())
                    .toList());
        }

        public boolean stored() {
            return !Modifier.isTransient(field.getModifiers()) && !annotations().has(Ignore.class);
        }

        public OptionalKind optionalKind() {
            return OptionalKind.of(JavaTypes.raw(type));
        }
    }

    private final List<ReflectedField> fields = new ArrayList<>();
    private final Class<?> type;
    private final List<Method> methods = new ArrayList<>();

    public ReflectedClass(Type generic, MappingProblems problems) {
        type = JavaTypes.raw(generic);
        Deque<Class<?>> lineage = new ArrayDeque<>();
        for (Class<?> c = type; c != null && c != Object.class && c != Record.class; c = c.getSuperclass()) {
            lineage.addFirst(c);
            addMethods(c);
        }
        Set<String> names = new HashSet<>();
        for (Class<?> owner : lineage) {
            for (Field field : owner.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) || field.isSynthetic()) continue;
                ReflectedField member = new ReflectedField(
                        field, accessor(field), related(field), JavaTypes.resolve(field.getGenericType(), generic));
                if (member.stored() && !names.add(member.name())) {
                    problems.add(where(member), "it hides an inherited field; rename or @Ignore one");
                }
                fields.add(member);
            }
        }
        for (Method method : methods) {
            boolean annotated = Stream.of(method.getAnnotations())
                    .anyMatch(a -> MemberAnnotations.isOurs(a) && !(a instanceof Ignore));
            if (annotated && fields.stream().noneMatch(member -> member.related.contains(method))) {
                problems.add(
                        type.getSimpleName() + "." + method.getName() + "()",
                        "it is annotated, but is not the getter of a field; annotate the field");
            }
        }
    }

    public List<ReflectedField> fields() {
        return fields;
    }

    public String where(ReflectedField member) {
        return type.getSimpleName() + "." + member.name();
    }

    private void addMethods(Class<?> owner) {
        Stream.of(owner.getDeclaredMethods())
                .filter(m -> !m.isSynthetic() && !Modifier.isStatic(m.getModifiers()))
                .forEach(methods::add);
        Stream.of(owner.getInterfaces()).forEach(this::addMethods);
    }

    private List<Method> related(Field field) {
        String name = Naming.Policy.PASCAL_CASE.apply(field.getName());
        List<String> names =
                List.of(field.getName() + "/0", "get" + name + "/0", "is" + name + "/0", "set" + name + "/1");
        return methods.stream()
                .filter(m -> names.contains(m.getName() + "/" + m.getParameterCount()))
                .toList();
    }

    private @Nullable Method accessor(Field field) {
        String name = Naming.Policy.PASCAL_CASE.apply(field.getName());
        List<String> names =
                type.isRecord() ? List.of(field.getName()) : List.of("get" + name, "is" + name, field.getName());
        return methods.stream()
                .filter(m -> m.getParameterCount() == 0
                        && names.contains(m.getName())
                        && (m.getReturnType() == field.getType()
                                || JavaTypes.raw(OptionalKind.of(m.getReturnType())
                                                .content(m.getGenericReturnType()))
                                        == JavaTypes.boxed(field.getType())))
                .min(Comparator.comparing(m -> names.indexOf(m.getName())))
                .orElse(null);
    }

    /** Gives the value without any Optional around it. */
    public Function<Object, @Nullable Object> getter(ReflectedField member) {
        MethodHandle handle = unreflect(() -> member.accessor != null
                        ? LOOKUP.unreflect(JavaTypes.open(member.accessor))
                        : LOOKUP.unreflectGetter(JavaTypes.open(member.field)))
                .asType(MethodType.genericMethodType(1));
        return object -> {
            try {
                return OptionalKind.unwrap((Object) handle.invokeExact(object));
            } catch (RuntimeException | Error e) {
                throw e;
            } catch (Throwable e) {
                throw new IllegalArgumentException("Cannot read " + where(member), e);
            }
        };
    }

    /** Takes the values of the stored slots, in order. */
    public ObjectFactory factory(MappingProblems problems) {
        List<ReflectedField> stored =
                fields.stream().filter(ReflectedField::stored).toList();
        Constructor<?> constructor = constructor();
        List<ReflectedField> parameters = parameters(constructor);
        MethodHandle make = unreflect(() -> LOOKUP.unreflectConstructor(JavaTypes.open(constructor)))
                .asFixedArity()
                .asSpreader(Object[].class, parameters.size())
                .asType(MethodType.methodType(Object.class, Object[].class));
        if (parameters.equals(stored) && takesAsIs(constructor)) {
            return values -> (Object) make.invokeExact(values);
        }
        int[] sources = parameters.stream().mapToInt(stored::indexOf).toArray();
        Class<?>[] parameterTypes = constructor.getParameterTypes();
        OptionalKind[] optionalKinds =
                Stream.of(parameterTypes).map(OptionalKind::of).toArray(OptionalKind[]::new);
        @Nullable
        Object[] blanks = Stream.of(parameterTypes)
                .map(c -> c.isPrimitive() ? Array.get(Array.newInstance(c, 1), 0) : null)
                .toArray();
        List<Setter> setters = new ArrayList<>();
        for (ReflectedField member : stored) {
            if (!parameters.contains(member)) {
                problems.check(
                        where(member),
                        () -> setters.add(new Setter(stored.indexOf(member), member.optionalKind(), setter(member))));
            }
        }
        return values -> {
            @Nullable Object[] arguments = new Object[sources.length];
            for (int i = 0; i < sources.length; i++) {
                arguments[i] = optionalKinds[i].wrap(sources[i] < 0 ? blanks[i] : values[sources[i]]);
            }
            Object object = (Object) make.invokeExact(arguments);
            for (Setter setter : setters) {
                setter.handle.invokeExact(object, setter.optionalKind.wrap(values[setter.source]));
            }
            return object;
        };
    }

    private static boolean takesAsIs(Constructor<?> constructor) {
        return Stream.of(constructor.getParameterTypes()).allMatch(c -> OptionalKind.of(c) == OptionalKind.NULL);
    }

    private record Setter(int source, OptionalKind optionalKind, MethodHandle handle) {}

    private MethodHandle setter(ReflectedField member) {
        String name = "set" + Naming.Policy.PASCAL_CASE.apply(member.name());
        Optional<Method> method = methods.stream()
                .filter(m -> m.getName().equals(name)
                        && Arrays.equals(m.getParameterTypes(), new Class<?>[] {member.field.getType()}))
                .findFirst();
        if (method.isEmpty() && Modifier.isFinal(member.field.getModifiers())) {
            throw new IllegalArgumentException(
                    "it is final, and the constructor has no parameter of that name; add one, or @Ignore the field");
        }
        return unreflect(() -> method.isPresent()
                        ? LOOKUP.unreflect(JavaTypes.open(method.get()))
                        : LOOKUP.unreflectSetter(JavaTypes.open(member.field)))
                .asType(MethodType.methodType(void.class, Object.class, Object.class));
    }

    private Constructor<?> constructor() {
        if (Modifier.isAbstract(type.getModifiers())) {
            throw new IllegalArgumentException("it is abstract; make it sealed, or list its classes in @Kinds");
        }
        if (type.getEnclosingClass() != null && !Modifier.isStatic(type.getModifiers())) {
            throw new IllegalArgumentException("it is an inner class; make it static");
        }
        List<Constructor<?>> all = Stream.of(type.getDeclaredConstructors())
                .filter(c -> !c.isSynthetic())
                .toList();
        List<Constructor<?>> marked =
                all.stream().filter(c -> c.isAnnotationPresent(Creator.class)).toList();
        if (marked.size() > 1) throw new IllegalArgumentException("only one constructor may have @Creator");
        if (!marked.isEmpty()) return marked.get(0);
        if (all.size() == 1) return all.get(0);
        boolean immutable =
                fields.stream().anyMatch(member -> member.stored() && Modifier.isFinal(member.field.getModifiers()));
        Object[] canonical =
                fields.stream().map(member -> member.field.getType()).toArray();
        return all.stream()
                .filter(c -> immutable ? Arrays.equals(c.getParameterTypes(), canonical) : c.getParameterCount() == 0)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("it has several constructors; mark one with @Creator"));
    }

    /** By name alone: matching by position could silently swap two strings. */
    private List<ReflectedField> parameters(Constructor<?> constructor) {
        Creator creator = constructor.getAnnotation(Creator.class);
        Parameter[] parameters = constructor.getParameters();
        List<String> names = creator != null && creator.value().length > 0
                ? List.of(creator.value())
                : type.isRecord() && creator == null
                        ? Stream.of(type.getRecordComponents())
                                .map(RecordComponent::getName)
                                .toList()
                        : Stream.of(parameters)
                                .filter(Parameter::isNamePresent)
                                .map(Parameter::getName)
                                .toList();
        if (names.size() != parameters.length) {
            throw new IllegalArgumentException(
                    "the names of its constructor's parameters are unknown; list them all in @Creator, or compile with "
                            + (isKotlin() ? "-java-parameters" : "-parameters"));
        }
        List<ReflectedField> matched = new ArrayList<>();
        for (String name : names) {
            Parameter parameter = parameters[matched.size()];
            Class<?> wanted =
                    JavaTypes.raw(OptionalKind.of(parameter.getType()).content(parameter.getParameterizedType()));
            matched.add(fields.stream()
                    .filter(member -> member.name().equals(name)
                            && JavaTypes.boxed(wanted)
                                    .isAssignableFrom(JavaTypes.boxed(
                                            JavaTypes.raw(member.optionalKind().content(member.type)))))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException(
                            "no field has the name and type of its constructor's parameter " + name)));
        }
        return matched;
    }

    private boolean isKotlin() {
        return Stream.of(type.getAnnotations())
                .anyMatch(annotation -> annotation.annotationType().getName().equals("kotlin.Metadata"));
    }

    private interface Unreflection {
        MethodHandle get() throws IllegalAccessException;
    }

    private static MethodHandle unreflect(Unreflection step) {
        try {
            return step.get();
        } catch (IllegalAccessException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
