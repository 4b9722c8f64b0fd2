package dev.tablewalk.mapper.internal.reflect;

import dev.tablewalk.mapper.Naming;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the field that a reference to an accessor stands for. */
public final class AccessorName {
    private AccessorName() {}

    public static String of(Serializable reference) {
        SerializedLambda lambda = describe(reference);
        if (lambda == null
                || lambda.getCapturedArgCount() > 0
                || lambda.getImplMethodName().startsWith("lambda$")
                || !lambda.getImplMethodSignature().startsWith("()")) {
            throw new IllegalArgumentException(
                    "A Field needs a reference to an accessor, such as Order::status; a lambda has no name to go by");
        }
        Class<?> owner = MethodType.fromMethodDescriptorString(
                        lambda.getInstantiatedMethodType(), reference.getClass().getClassLoader())
                .parameterType(0);
        return fieldOf(lambda.getImplMethodName(), owner);
    }

    static String fieldOf(String method, Class<?> owner) {
        String property = method.replaceFirst("^(get|is)(?=\\p{Lu})", "");
        List<String> fields = JavaTypes.lineage(owner)
                .flatMap(type -> Stream.of(type.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .map(field -> field.getName())
                .toList();
        if (fields.contains(method) || property.equals(method)) return method;
        return fields.stream()
                .filter(field -> Naming.Policy.PASCAL_CASE.apply(field).equals(property))
                .findFirst()
                .orElse(Character.toLowerCase(property.charAt(0)) + property.substring(1));
    }

    /** The stream asks the lambda to describe itself, which needs no package to be opened, as calling that method would. */
    private static @Nullable SerializedLambda describe(Serializable reference) {
        List<SerializedLambda> found = new ArrayList<>();
        try (ObjectOutputStream out = new ObjectOutputStream(OutputStream.nullOutputStream()) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected @Nullable Object replaceObject(Object object) {
                if (object instanceof SerializedLambda lambda) found.add(lambda);
                return null;
            }
        }) {
            out.writeObject(reference);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return found.isEmpty() ? null : found.get(0);
    }
}
