package dev.tablewalk.mapper.internal.convert;

import dev.tablewalk.keys.KeyCodec;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.mapper.KeyFormat;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import java.lang.reflect.Type;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Chooses the codec for one part of a key. */
public final class KeyCodecs {
    /** What a field's annotation says. {@code text} is the codec for a string where it stands. */
    public record Wish(int width, KeyFormat format, String pattern, KeyCodec<String> text) {
        boolean isPlain() {
            return width == 0 && format == KeyFormat.USUAL && pattern.isEmpty();
        }
    }

    private KeyCodecs() {}

    public static KeyCodec<?> choose(Type generic, @Nullable KeyCodec<?> own, Wish wish, TypeRules rules) {
        Class<?> type = JavaTypes.boxed(JavaTypes.raw(generic));
        if (own != null && !wish.isPlain()) {
            throw new IllegalArgumentException(
                    wish.width != 0
                            ? "width is for int and long keys without a codec"
                            : "a codec takes no format or pattern");
        }
        KeyCodec<?> given =
                own != null || !wish.isPlain() ? own : rules.codecs().get(type);
        if (given != null) return given;
        Optional<ValueRecord> record = ValueRecord.of(generic);
        if (record.isPresent()) return record.get().around(choose(record.get().content(), null, wish, rules));
        boolean sized =
                wish.format == KeyFormat.TICKS || type == Long.class || type == Integer.class || type == String.class;
        if (wish.width != 0 && !sized) {
            throw new IllegalArgumentException(
                    "width is for int and long keys without a codec, for text and for ticks");
        }
        if (wish.format != KeyFormat.USUAL && !wish.pattern.isEmpty()) {
            throw new IllegalArgumentException("give a format or a pattern, not both");
        }
        return switch (wish.format) {
            case USUAL -> wish.pattern.isEmpty() ? usual(type, wish) : time(type, Keys.time(wish.pattern));
            case TICKS -> time(type, Keys.ticks(wish.width == 0 ? 19 : wish.width));
            case REVERSE_TICKS -> time(type, Keys.reverseTicks());
            case EPOCH_MILLIS -> time(type, Keys.epochMillis());
            case UPPER_CASE -> uuid(type, Keys.UuidSpelling.UPPER_CASE);
            case WITHOUT_HYPHENS -> uuid(type, Keys.UuidSpelling.WITHOUT_HYPHENS);
            case UPPER_CASE_WITHOUT_HYPHENS -> uuid(type, Keys.UuidSpelling.UPPER_CASE_WITHOUT_HYPHENS);
        };
    }

    private static KeyCodec<?> time(Class<?> type, KeyCodec<Instant> codec) {
        DateType date = DateType.of(type);
        if (date == null) {
            throw new IllegalArgumentException(
                    codec + " is for an Instant or another date type, not for a " + type.getSimpleName());
        }
        return codec.<Object>adapt(date.ofInstant(), date.toInstant());
    }

    private static KeyCodec<?> uuid(Class<?> type, Keys.UuidSpelling spelling) {
        if (type != UUID.class) {
            throw new IllegalArgumentException(spelling + " is for a UUID, not for a " + type.getSimpleName());
        }
        return Keys.uuid(spelling);
    }

    private static KeyCodec<?> usual(Class<?> type, Wish wish) {
        int width = wish.width;
        if (type == String.class) return width == 0 ? wish.text : Keys.verbatim(width);
        if (type == Long.class) return width == 0 ? Keys.int64() : Keys.padded(width);
        if (type == Integer.class) {
            return width == 0 ? Keys.int32() : Keys.padded(width).adapt(Math::toIntExact, Integer::longValue);
        }
        if (type == Double.class) return Keys.float64();
        if (type == Instant.class) return Keys.instant();
        if (type == LocalDate.class) return Keys.date();
        if (type == YearMonth.class) return Keys.yearMonth();
        if (type == UUID.class) return Keys.uuid();
        if (type.isEnum()) return wish.text.<Enum<?>>adapt(name -> BuiltInConverters.constant(type, name), Enum::name);
        throw new IllegalArgumentException("no codec is known for a key of " + type.getName()
                + "; name one with codec = ..." + (DateType.of(type) == null ? "" : ", or give a format or a pattern"));
    }
}
