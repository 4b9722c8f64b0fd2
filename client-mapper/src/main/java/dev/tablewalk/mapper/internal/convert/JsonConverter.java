package dev.tablewalk.mapper.internal.convert;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tablewalk.mapper.Converter;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value as JSON text. It and its modules alone touch jackson-databind, so that is loaded only for {@code @Json}. */
public final class JsonConverter implements Converter<Object, String> {
    private static final ObjectMapper BUILT_IN = strict(new ObjectMapper());

    /** Version 1.0.0 took every module on the class path. They now serve only for values that cannot be stored without them. */
    private static final class WithModules {
        static final ObjectMapper MAPPER = strict(new ObjectMapper().findAndRegisterModules());
    }

    private final ObjectMapper mapper;
    private final JavaType type;
    private final @Nullable Supplier<JsonConverter> lastResort;

    private JsonConverter(ObjectMapper mapper, Type type, @Nullable Supplier<JsonConverter> lastResort) {
        this.mapper = mapper;
        this.type = mapper.constructType(type);
        this.lastResort = lastResort;
    }

    public static JsonConverter of(Type type) {
        return new JsonConverter(BUILT_IN, type, () -> new JsonConverter(WithModules.MAPPER, type, null));
    }

    @SuppressWarnings("exports") // This package is not exported.
    public static Function<Type, Converter<?, ?>> using(ObjectMapper callers) {
        ObjectMapper copy = callers.copy().registerModule(JsonDerivedMembers.module());
        return type -> new JsonConverter(copy, type, null);
    }

    /** Strict, so that reading and writing back loses nothing silently. */
    private static ObjectMapper strict(ObjectMapper mapper) {
        return mapper.registerModules(JsonTimes.module(), JsonDerivedMembers.module())
                .enable(
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                        DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                        DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT);
    }

    @Override
    public Class<String> storedType() {
        return String.class;
    }

    @Override
    public String toStored(Object value) {
        String json;
        Object readBack;
        try {
            json = mapper.writerFor(type).writeValueAsString(value);
            // What cannot be read again must not be written.
            readBack = mapper.readValue(json, type);
        } catch (IOException e) {
            if (lastResort != null) return lastResort.get().toStored(value);
            throw new IllegalArgumentException("it does not survive as JSON: " + e.getMessage(), e);
        }
        // Whether a subclass survives depends on its Jackson annotations.
        if (value.getClass() != type.getRawClass() && !type.isContainerType() && !type.isPrimitive()) {
            JavaTypes.requireExactly(readBack.getClass(), value);
        }
        return json;
    }

    @Override
    public Object fromStored(String json) {
        try {
            return mapper.readValue(json, type);
        } catch (IOException e) {
            if (lastResort != null) return lastResort.get().fromStored(json);
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
