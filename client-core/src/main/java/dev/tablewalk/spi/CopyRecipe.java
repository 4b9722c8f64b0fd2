package dev.tablewalk.spi;

import dev.tablewalk.internal.text.Text;
import dev.tablewalk.keys.KeyCodec;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the key of a copy follows from its row. Each row carries this, so that a writer which does not know the class can keep the copy in step.
 * Its text is stored data; docs/stored-formats.md specifies it.
 *
 * @param columns the stored properties that the key is made from
 * @param codecs the name of each column's codec; empty if only the class can make the key
 * @param signature tells one such class's way from another's; empty if there are codecs
 */
public record CopyRecipe(String name, List<String> columns, List<String> codecs, String signature) {
    private static final Pattern FORM = Pattern.compile("(\\w+)=([^?]+)(?:\\?(\\w+))?");
    private static final String DESCENDING = "-";
    private static final String PADDED = "padded";

    /** Null for a text that is no recipe. */
    static @Nullable CopyRecipe parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) return null;
        List<String> parts = List.of(form.group(2).split(",", -1));
        if (form.group(3) != null) return new CopyRecipe(form.group(1), parts, List.of(), form.group(3));
        if (!parts.stream().allMatch(part -> part.contains(":"))) return null;
        return new CopyRecipe(
                form.group(1),
                parts.stream().map(part -> part.substring(0, part.indexOf(':'))).toList(),
                parts.stream()
                        .map(part -> part.substring(part.indexOf(':') + 1))
                        .toList(),
                "");
    }

    /** The name of the usual codec for a field of this boxed type, if a recipe can have it. */
    public static Optional<String> codecFor(Class<?> type, int width, boolean descending) {
        boolean whole = type == Integer.class || type == Long.class;
        String name = width > 0
                ? (whole ? PADDED + width : null)
                : Map.of(
                                String.class, "text",
                                Integer.class, "int32",
                                Long.class, "int64",
                                Double.class, "float64",
                                Instant.class, "instant",
                                LocalDate.class, "date",
                                UUID.class, "uuid")
                        .get(type.isEnum() ? String.class : type);
        return Optional.ofNullable(name).map(known -> descending ? DESCENDING + known : known);
    }

    /** The same for a codec that was given, if it is the usual one. */
    public static Optional<String> codecFor(Class<?> type, KeyCodec<?> codec) {
        boolean usual = Stream.of(
                        Keys.text(),
                        Keys.int32(),
                        Keys.int64(),
                        Keys.float64(),
                        Keys.instant(),
                        Keys.date(),
                        Keys.uuid())
                .anyMatch(known ->
                        known.getClass() == codec.getClass() && known.toString().equals(codec.toString()));
        return usual ? codecFor(type, 0, false) : Optional.empty();
    }

    public boolean needsItsClass() {
        return codecs.isEmpty();
    }

    /** The row key of a row's copy, or null if it has none. Throws an IllegalArgumentException for a value that the key cannot hold. */
    @Nullable
    String keyFor(Entity row) {
        StringJoiner key = new StringJoiner("!", CopyRows.PREFIX + name + "!", "!" + row.rowKey());
        for (int i = 0; i < columns.size(); i++) {
            if (!row.has(columns.get(i))) return null;
            try {
                key.add(part(row, columns.get(i), codecs.get(i)));
            } catch (EntityDataException | DateTimeException | UnsupportedOperationException e) {
                throw new IllegalArgumentException(e.getMessage(), e);
            }
        }
        return Keys.requireLegal(key.toString());
    }

    private static String part(Entity row, String column, String codec) {
        boolean down = codec.startsWith(DESCENDING);
        String name = down ? codec.substring(1) : codec;
        if (name.startsWith(PADDED)) {
            return encode(Keys.padded(Integer.parseInt(name.substring(PADDED.length()))), down, row.getLong(column));
        }
        return switch (name) {
            case "text" -> encode(Keys.text(), down, row.getString(column));
            case "int32" -> encode(Keys.int32(), down, small(row.getLong(column)));
            case "int64" -> encode(Keys.int64(), down, row.getLong(column));
            case "float64" -> encode(Keys.float64(), down, row.getDouble(column));
            case "instant" -> encode(Keys.instant(), down, row.getInstant(column));
            case "date" -> encode(Keys.date(), down, LocalDate.parse(row.getString(column)));
            case "uuid" -> encode(Keys.uuid(), down, row.getUuid(column));
            default -> throw new IllegalArgumentException("This release has no codec " + Text.quote(name));
        };
    }

    private static int small(long number) {
        if (number != (int) number) throw new IllegalArgumentException(number + " does not fit an int");
        return (int) number;
    }

    private static <V> String encode(KeyCodec<V> codec, boolean descending, V value) {
        return (descending ? codec.descending() : codec).encode(value);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",", name + "=", needsItsClass() ? "?" + signature : "");
        for (int i = 0; i < columns.size(); i++) {
            text.add(needsItsClass() ? columns.get(i) : columns.get(i) + ":" + codecs.get(i));
        }
        return text.toString();
    }
}
