package dev.tablewalk.mapper.internal.convert;

import dev.tablewalk.keys.KeyCodec;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import dev.tablewalk.mapper.internal.reflect.MappingProblems;
import dev.tablewalk.mapper.internal.reflect.ObjectFactory;
import dev.tablewalk.mapper.internal.reflect.ReflectedClass;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A record of one component, such as an id, which is stored as that component. */
public final class ValueRecord {
    private static final ClassValue<Optional<ValueRecord>> PLAIN = new ClassValue<>() {
        @Override
        protected Optional<ValueRecord> computeValue(Class<?> type) {
            return reflect(type);
        }
    };

    private final Type content;
    private final Function<Object, @Nullable Object> getter;
    private final ObjectFactory factory;

    private ValueRecord(Type type) {
        MappingProblems problems = new MappingProblems();
        ReflectedClass reflected = new ReflectedClass(type, problems);
        ReflectedClass.ReflectedField field = reflected.fields().get(0);
        content = field.optionalKind().content(field.type());
        getter = reflected.getter(field);
        factory = reflected.factory(problems);
    }

    /** Empty for any other type. */
    public static Optional<ValueRecord> of(Type type) {
        return type instanceof Class<?> plain ? PLAIN.get(plain) : reflect(type);
    }

    /** The type inside any number of such records. Any other type is returned as it is. */
    public static Type innermost(Type type) {
        return of(type).map(record -> innermost(record.content)).orElse(type);
    }

    private static Optional<ValueRecord> reflect(Type type) {
        Set<Class<?>> around = new HashSet<>();
        // One that holds itself would never reach a value.
        for (Class<?> inner = JavaTypes.raw(type);
                inner.isRecord() && inner.getRecordComponents().length == 1;
                inner = inner.getRecordComponents()[0].getType()) {
            if (!around.add(inner)) return Optional.empty();
        }
        return around.isEmpty() ? Optional.empty() : Optional.of(new ValueRecord(type));
    }

    public Type content() {
        return content;
    }

    public Class<?> boxedContent() {
        return JavaTypes.boxed(JavaTypes.raw(content));
    }

    public Object unwrap(Object record) {
        Object value = getter.apply(record);
        if (value == null) {
            throw new IllegalArgumentException(
                    record + " holds null, which cannot be stored; make the field itself null");
        }
        return value;
    }

    public Object wrap(Object value) {
        try {
            return factory.make(new Object[] {value});
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalArgumentException(e.toString(), e);
        }
    }

    @SuppressWarnings("unchecked") // The codec is for the component's type.
    public KeyCodec<Object> around(KeyCodec<?> codec) {
        return ((KeyCodec<Object>) codec).<Object>adapt(this::wrap, this::unwrap);
    }
}
