package dev.tablewalk.mapper.internal.reflect;

import static java.util.Objects.requireNonNullElse;

import io.leangen.geantyref.CaptureType;
import io.leangen.geantyref.GenericTypeReflector;
import io.leangen.geantyref.TypeFactory;
import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Member;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Questions about Java types. */
public final class JavaTypes {
    private JavaTypes() {}

    public static Class<?> boxed(Class<?> type) {
        return (Class<?>) GenericTypeReflector.box(type);
    }

    /** A type variable that nothing binds counts as Object, whatever its bound. */
    public static Class<?> raw(Type type) {
        return type instanceof TypeVariable ? Object.class : GenericTypeReflector.erase(type);
    }

    /** A type with the variables of the owner's supertypes replaced by what they stand for, at any depth. */
    public static Type resolve(Type type, Type owner) {
        if (type instanceof GenericArrayType array) {
            return TypeFactory.arrayOf(resolve(array.getGenericComponentType(), owner));
        }
        if (type instanceof WildcardType wildcard && wildcard.getLowerBounds().length == 0) {
            return TypeFactory.wildcardExtends(resolve(wildcard.getUpperBounds()[0], owner));
        }
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = Stream.of(generic.getActualTypeArguments())
                    .map(argument -> resolve(argument, owner))
                    .toArray(Type[]::new);
            return Arrays.equals(arguments, generic.getActualTypeArguments())
                    ? type
                    : TypeFactory.parameterizedInnerClass(generic.getOwnerType(), raw(generic), arguments);
        }
        if (!(type instanceof TypeVariable<?> variable
                && variable.getGenericDeclaration() instanceof Class<?> declaring)) {
            return type;
        }
        int index = List.of(declaring.getTypeParameters()).indexOf(variable);
        return argument(owner, declaring, index);
    }

    /** The first type argument that the owner gives to a generic supertype. */
    public static Type argument(Type owner, Class<?> generic) {
        return argument(owner, generic, 0);
    }

    private static Type argument(Type owner, Class<?> generic, int index) {
        TypeVariable<? extends Class<?>> variable = generic.getTypeParameters()[index];
        // Above a class that is used raw, the library sees only erased types. Such a class may still bind the variable
        // itself.
        Type found = GenericTypeReflector.getTypeParameter(owner, variable);
        for (Class<?> type = raw(owner); found == null && type != null; type = type.getSuperclass()) {
            found = GenericTypeReflector.getTypeParameter(withOwnVariables(type), variable);
        }
        return found instanceof CaptureType captured ? captured.getWildcardType() : requireNonNullElse(found, variable);
    }

    private static Type withOwnVariables(Class<?> type) {
        Type[] variables = type.getTypeParameters();
        return variables.length == 0 ? type : TypeFactory.parameterizedClass(type, variables);
    }

    /** Lets method handles reach the member, or says how to allow it. */
    static <M extends AccessibleObject & Member> M open(M member) {
        if (member.trySetAccessible()) return member;
        Class<?> owner = member.getDeclaringClass();
        throw new IllegalArgumentException(owner.getName() + " is out of reach: add \"opens " + owner.getPackageName()
                + " to dev.tablewalk.mapper;\" to " + owner.getModule());
    }

    /** Refuses a subclass, whose own fields would be dropped. */
    public static Object requireExactly(Class<?> type, Object value) {
        if (value.getClass() != type) {
            throw new IllegalArgumentException("A " + value.getClass().getName() + " would be stored as a "
                    + type.getName() + " and lose its own fields");
        }
        return value;
    }

    /** A class, and then all the classes and interfaces above it. */
    public static Stream<Class<?>> lineage(Class<?> type) {
        Stream<Class<?>> above =
                Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()));
        return Stream.concat(Stream.of(type), above.flatMap(JavaTypes::lineage)).distinct();
    }

    /** An element of an annotation whose class we do not depend on. */
    public static Object element(Annotation annotation, String name) {
        try {
            return open(annotation.annotationType().getMethod(name)).invoke(annotation);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("Cannot read the " + name + " of " + annotation, e);
        }
    }

    public static Object instantiate(Class<?> type) {
        try {
            return open(type.getDeclaredConstructor()).newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(type.getName() + " needs a working constructor without arguments", e);
        }
    }
}
