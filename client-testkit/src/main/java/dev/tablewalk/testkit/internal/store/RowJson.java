package dev.tablewalk.testkit.internal.store;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tablewalk.testkit.internal.http.JsonText;
import dev.tablewalk.testkit.internal.http.MetadataLevel;
import dev.tablewalk.testkit.internal.http.ServiceError;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Entities to and from JSON, spelled as Azure Storage spells them. */
public final class RowJson {
    private static final JsonFactory JSON = new JsonFactory();
    private static final String ANNOTATION = "@odata.type";
    private static final Pattern GUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private RowJson() {}

    /** Reads keys and properties; nulls, metadata and Timestamp are dropped. */
    public static Map<String, Object> read(byte[] body) {
        Map<String, JsonToken> tokens = new LinkedHashMap<>();
        Map<String, String> texts = new HashMap<>();
        try (JsonParser in = JSON.createParser(body)) {
            if (in.nextToken() != JsonToken.START_OBJECT) throw ServiceError.invalid("The body is not a JSON object.");
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                JsonToken token = in.nextToken();
                if (!token.isScalarValue()) throw ServiceError.invalid("Property " + name + " is an object or array.");
                if (tokens.put(name, token) != null) {
                    throw ServiceError.bad("DuplicatePropertiesSpecified", "Property " + name + " is given twice.");
                }
                if (token != JsonToken.VALUE_NULL) texts.put(name, in.getText());
            }
            if (in.nextToken() != null) throw ServiceError.invalid("Text follows the JSON object.");
        } catch (IOException e) {
            throw ServiceError.invalid("The body is not valid JSON.");
        }
        Map<String, Object> values = new LinkedHashMap<>();
        tokens.forEach((name, token) -> {
            boolean dropped = name.endsWith(ANNOTATION) || name.startsWith("odata.") || name.equals("Timestamp");
            if (dropped || token == JsonToken.VALUE_NULL) return;
            String type = texts.getOrDefault(name + ANNOTATION, inferredType(token));
            try {
                values.put(name, parse(type, requireNonNull(texts.get(name))));
            } catch (IllegalArgumentException | DateTimeException e) {
                throw ServiceError.invalid("The value of " + name + " is not a valid " + type + ".");
            }
        });
        return values;
    }

    private static String inferredType(JsonToken token) {
        return switch (token) {
            case VALUE_TRUE, VALUE_FALSE -> "Edm.Boolean";
            case VALUE_NUMBER_INT -> "Edm.Int32";
            case VALUE_NUMBER_FLOAT -> "Edm.Double";
            default -> "Edm.String";
        };
    }

    public static Object parse(String type, String text) {
        return switch (type) {
            case "Edm.String" -> text;
            case "Edm.Boolean" -> {
                if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
                    throw new IllegalArgumentException();
                }
                yield Boolean.valueOf(text);
            }
            case "Edm.Int32" -> Integer.valueOf(text);
            case "Edm.Int64" -> Long.valueOf(text);
            case "Edm.Double" -> DoubleText.parse(text);
            case "Edm.DateTime" -> {
                TemporalAccessor time =
                        DateTimeFormatter.ISO_DATE_TIME.parseBest(text, Instant::from, LocalDateTime::from);
                Instant instant =
                        time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) time;
                if (instant.getNano() % 100 != 0) throw new IllegalArgumentException();
                yield instant;
            }
            case "Edm.Guid" -> {
                if (!GUID.matcher(text).matches()) throw new IllegalArgumentException();
                yield UUID.fromString(text);
            }
            case "Edm.Binary" -> Base64.getDecoder().decode(text);
            default -> throw new IllegalArgumentException();
        };
    }

    /** {@code leading} are the members of metadata, each with its comma. There must be at least one value. */
    public static String write(String leading, Map<String, @Nullable Object> values, MetadataLevel level) {
        StringBuilder out = new StringBuilder(400).append('{').append(leading);
        values.forEach((name, value) -> {
            String type = annotatedType(value);
            if (type != null
                    && (name.equals("Timestamp") ? level == MetadataLevel.FULL : level != MetadataLevel.NONE)) {
                JsonText.quote(name + ANNOTATION, out)
                        .append(":\"")
                        .append(type)
                        .append("\",");
            }
            JsonText.quote(name, out).append(':');
            if (value instanceof Instant time) {
                out.append('"').append(dateTime(time)).append('"');
            } else if (value instanceof byte[] bytes) {
                out.append('"')
                        .append(Base64.getEncoder().encodeToString(bytes))
                        .append('"');
            } else if (type != null || value instanceof String) {
                JsonText.quote(String.valueOf(value), out);
            } else {
                out.append(value instanceof Double number ? DoubleText.write(number) : value);
            }
            out.append(',');
        });
        out.setCharAt(out.length() - 1, '}');
        return out.toString();
    }

    private static @Nullable String annotatedType(@Nullable Object value) {
        if (value instanceof Long) return "Edm.Int64";
        if (value instanceof Instant) return "Edm.DateTime";
        if (value instanceof UUID) return "Edm.Guid";
        if (value instanceof byte[]) return "Edm.Binary";
        return value instanceof Double number && !Double.isFinite(number) ? "Edm.Double" : null;
    }

    /** Storage trims a fraction's trailing zeros. */
    static String dateTime(Instant time) {
        // Every row has two of these, and a DateTimeFormatter takes several times as long.
        LocalDateTime whole = LocalDateTime.ofEpochSecond(time.getEpochSecond(), 0, ZoneOffset.UTC);
        StringBuilder text = new StringBuilder(30).append(whole).append(whole.getSecond() == 0 ? ":00" : "");
        if (time.getNano() > 0) {
            text.append('.').append(Integer.toString(1_000_000_000 + time.getNano()), 1, 10);
            while (text.charAt(text.length() - 1) == '0') text.setLength(text.length() - 1);
        }
        return text.append('Z').toString();
    }
}
