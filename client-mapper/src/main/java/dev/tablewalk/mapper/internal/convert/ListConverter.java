package dev.tablewalk.mapper.internal.convert;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tablewalk.mapper.Converter;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/** Stores an indexed set or list as a JSON array of its elements' stored values. It needs no jackson-databind. */
public final class ListConverter implements Converter<Collection<?>, String> {
    private static final JsonFactory JSON = new JsonFactory();

    private final Supplier<Collection<Object>> empty;
    private final StoredForm element;

    private ListConverter(Supplier<Collection<Object>> empty, StoredForm element) {
        this.empty = empty;
        this.element = element;
    }

    /** Empty for another type, or for elements that have no stored form. */
    public static Optional<Converter<?, ?>> of(Type type, TypeRules rules) {
        Class<?> raw = JavaTypes.raw(type);
        if (raw != List.class && raw != Set.class && raw != Collection.class) return Optional.empty();
        try {
            StoredForm element = FieldForms.of(JavaTypes.argument(type, Collection.class), null, List.of(), rules)
                    .written();
            return Optional.of(new ListConverter(raw == Set.class ? LinkedHashSet::new : ArrayList::new, element));
        } catch (IllegalArgumentException reportedWithTheField) {
            return Optional.empty();
        }
    }

    @Override
    public Class<String> storedType() {
        return String.class;
    }

    @Override
    public String toStored(Collection<?> values) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            out.writeStartArray();
            for (Object value : values) {
                Object stored = element.converter().toStored(requireNonNull(value, "it holds a null"));
                out.writeObject(stored instanceof Instant || stored instanceof UUID ? stored.toString() : stored);
            }
            out.writeEndArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    @Override
    public Collection<?> fromStored(String text) {
        Collection<Object> values = empty.get();
        try (JsonParser in = JSON.createParser(text)) {
            if (in.nextToken() != JsonToken.START_ARRAY) throw new IllegalArgumentException("it is no JSON array");
            for (JsonToken token = in.nextToken(); token != JsonToken.END_ARRAY; token = in.nextToken()) {
                if (!token.isScalarValue() || token == JsonToken.VALUE_NULL) {
                    throw new IllegalArgumentException("it holds more than plain values");
                }
                values.add(element.converter()
                        .fromStored(
                                BuiltInConverters.parseDefault(element.type().javaType(), in.getText())));
            }
            if (in.nextToken() != null) throw new IllegalArgumentException("more follows its JSON array");
        } catch (IOException e) {
            throw new IllegalArgumentException("it is no JSON array", e);
        }
        return values;
    }
}
