package dev.tablewalk.mapper;

import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Member;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Questions about Java types. */
final class Types {
    private Types() {}

    static Class<?> boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    static Class<?> raw(Type type) {
        if (type instanceof Class<?> plain) return plain;
        if (type instanceof ParameterizedType generic) return raw(generic.getRawType());
        if (type instanceof WildcardType wildcard) return raw(wildcard.getUpperBounds()[0]);
        return type instanceof GenericArrayType array
                ? raw(array.getGenericComponentType()).arrayType()
                : Object.class;
    }

    /** What a type variable of one of the owner's supertypes stands for; any other type is returned as it is. */
    static Type resolve(Type type, Type owner) {
        if (!(type instanceof TypeVariable<?> variable)) return type;
        Class<?> raw = raw(owner);
        Type found = variable;
        List<Type> supertypes = new ArrayList<>(List.of(raw.getGenericInterfaces()));
        if (raw.getGenericSuperclass() != null) supertypes.add(raw.getGenericSuperclass());
        for (Type supertype : supertypes) {
            if (found.equals(variable)) found = resolve(variable, supertype);
        }
        int index = Arrays.asList(raw.getTypeParameters()).indexOf(found);
        return index >= 0 && owner instanceof ParameterizedType generic
                ? generic.getActualTypeArguments()[index]
                : found;
    }

    /** The first type argument that the owner gives to a generic supertype. */
    static Type argument(Type owner, Class<?> generic) {
        return resolve(generic.getTypeParameters()[0], owner);
    }

    /** Lets method handles reach the member, or says how to allow it. */
    static <M extends AccessibleObject & Member> M open(M member) {
        if (member.trySetAccessible()) return member;
        Class<?> owner = member.getDeclaringClass();
        throw new IllegalArgumentException(owner.getName() + " is out of reach: add \"opens " + owner.getPackageName()
                + " to dev.tablewalk.mapper;\" to " + owner.getModule());
    }

    /** Refuses a subclass, whose own fields would be dropped. */
    static Object requireExactly(Class<?> type, Object value) {
        if (value.getClass() != type) {
            throw new IllegalArgumentException("A " + value.getClass().getName() + " would be stored as a "
                    + type.getName() + " and lose its own fields");
        }
        return value;
    }

    static Object instantiate(Class<?> type) {
        try {
            return open(type.getDeclaredConstructor()).newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(type.getName() + " needs a working constructor without arguments", e);
        }
    }
}
