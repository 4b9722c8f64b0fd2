package dev.tablewalk.mapper.internal.convert;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tablewalk.mapper.Converter;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import java.io.IOException;
import java.lang.reflect.Type;

/** A value as JSON text. The only class that touches jackson-databind, so it is loaded only for {@code @Json}. */
public final class JsonConverter implements Converter<Object, String> {
    /** Strict, so that reading and writing back loses nothing silently. */
    private static final ObjectMapper MAPPER = new ObjectMapper()
            .findAndRegisterModules()
            .registerModule(JsonTimes.module())
            .enable(
                    DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                    DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT);

    private final JavaType type;

    public JsonConverter(Type type) {
        this.type = MAPPER.constructType(type);
    }

    @Override
    public Class<String> storedType() {
        return String.class;
    }

    @Override
    public String toStored(Object value) {
        try {
            String json = MAPPER.writerFor(type).writeValueAsString(value);
            // Whether a subclass survives depends on its Jackson annotations, so we try.
            if (value.getClass() != type.getRawClass() && !type.isContainerType() && !type.isPrimitive()) {
                JavaTypes.requireExactly(fromStored(json).getClass(), value);
            }
            return json;
        } catch (IOException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    @Override
    public Object fromStored(String json) {
        try {
            return MAPPER.readValue(json, type);
        } catch (IOException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
