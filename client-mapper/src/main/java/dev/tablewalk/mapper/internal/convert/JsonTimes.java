package dev.tablewalk.mapper.internal.convert;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.tablewalk.mapper.Converter;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.function.Function;

/**
 * The java.time types inside {@code @Json} values, as text. It overrides Jackson's own module, which drops offsets and
 * would make the stored form depend on the class path.
 */
final class JsonTimes {
    private JsonTimes() {}

    static SimpleModule module() {
        SimpleModule module = new SimpleModule("tablewalk-times");
        add(module, Instant.class, Instant::parse);
        add(module, Year.class, text -> Year.of(Integer.parseInt(text)));
        for (Class<?> type : List.<Class<?>>of(
                LocalDate.class,
                LocalTime.class,
                LocalDateTime.class,
                YearMonth.class,
                MonthDay.class,
                OffsetDateTime.class,
                OffsetTime.class,
                ZonedDateTime.class,
                Duration.class,
                Period.class,
                ZoneId.class,
                ZoneOffset.class)) {
            add(module, type);
        }
        return module;
    }

    @SuppressWarnings("unchecked") // The built-in rule of each of these types stores text.
    private static <V> void add(SimpleModule module, Class<V> type) {
        add(module, type, ((Converter<V, String>) requireNonNull(BuiltInConverters.forType(type)))::fromStored);
    }

    private static <V> void add(SimpleModule module, Class<V> type, Function<String, V> parse) {
        module.addSerializer(type, ToStringSerializer.instance);
        module.addKeySerializer(type, new JsonSerializer<V>() {
            @Override
            public void serialize(V key, JsonGenerator out, SerializerProvider provider) throws IOException {
                out.writeFieldName(key.toString());
            }
        });
        module.addDeserializer(type, new JsonDeserializer<V>() {
            @Override
            public V deserialize(JsonParser in, DeserializationContext context) throws IOException {
                return read(in.getText(), type, parse, context);
            }
        });
        module.addKeyDeserializer(type, new KeyDeserializer() {
            @Override
            public Object deserializeKey(String key, DeserializationContext context) throws IOException {
                return read(key, type, parse, context);
            }
        });
    }

    private static <V> V read(String text, Class<V> type, Function<String, V> parse, DeserializationContext context)
            throws IOException {
        try {
            return parse.apply(text);
        } catch (DateTimeException | NumberFormatException e) {
            throw context.weirdStringException(text, type, "it is not in the ISO form");
        }
    }
}
