package dev.tablewalk.mapper.internal.convert;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.keys.Keys;
import dev.tablewalk.mapper.Converter;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Year;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Spells the values of one type for index keys, in ASCII and so that equal values have one spelling. This is stored data and never changes;
 * docs/stored-formats.md specifies it.
 *
 * @param family the types of one family share their spellings, so a field can change between them
 * @param ordered whether the spellings sort as the values do
 */
public record IndexValues(String family, boolean ordered, Function<Object, String> speller) {
    public static final String NOT_A_NUMBER = "5";
    private static final long EXPONENT_BIAS = 5_000_000_000L;

    /** The characters below U+00A0, as {@code Keys.text()} writes them. */
    private static final List<String> ESCAPED = IntStream.range(0, 0xA0)
            .mapToObj(c -> Keys.text().encode(String.valueOf((char) c)))
            .toList();

    /** The way for a field's type. {@code own} is its converter if the user gave one, whose stored values are then spelled. */
    public static IndexValues of(Type generic, @Nullable Converter<Object, Object> own, TypeRules rules) {
        Class<?> type = JavaTypes.boxed(JavaTypes.raw(generic));
        Converter<?, ?> registered = own != null ? own : rules.converters().get(type);
        if (registered != null) {
            StoredForm form = StoredForm.of(registered, true);
            return of(form.type().javaType(), null, TypeRules.NONE)
                    .after(form.converter()::toStored, registered.keepsOrder());
        }
        Optional<ValueRecord> record = ValueRecord.of(generic);
        if (record.isPresent()) return of(record.get().content(), null, rules).after(record.get()::unwrap, true);
        if (type.isEnum()) return new IndexValues("text", false, value -> text(((Enum<?>) value).name()));
        if (type == Double.class || type == Float.class) {
            return new IndexValues("number", true, value -> real(((Number) value).doubleValue()));
        }
        if (DateType.of(type) != null || type == Duration.class) {
            Function<Object, BigDecimal> seconds = requireNonNull(DeclaredForms.rank(type));
            return new IndexValues(
                    type == Duration.class ? "duration" : "time", true, seconds.andThen(IndexValues::number));
        }
        Converter<?, ?> usual = BuiltInConverters.forType(type);
        if (usual == null) {
            throw new IllegalArgumentException(
                    "an index cannot hold a " + generic.getTypeName() + "; give it a converter");
        }
        if (Number.class.isAssignableFrom(type) || type == Year.class) {
            return new IndexValues("number", true, value -> number(new BigDecimal(value.toString())));
        }
        if (type == byte[].class) {
            return new IndexValues("bytes", true, value -> HexFormat.of().formatHex((byte[]) value));
        }
        return new IndexValues("text", usual.keepsOrder() && type != UUID.class, value -> text(value.toString()));
    }

    private IndexValues after(UnaryOperator<Object> step, boolean keepsOrder) {
        return new IndexValues(family, ordered && keepsOrder, step.andThen(speller));
    }

    private static String text(String text) {
        StringBuilder spelled = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            spelled.append(
                    c < ESCAPED.size() ? ESCAPED.get(c) : "~Z" + HexFormat.of().toHexDigits(c));
        }
        return spelled.toString();
    }

    private static String real(double value) {
        if (Double.isNaN(value)) return NOT_A_NUMBER;
        return Double.isInfinite(value) ? (value < 0 ? "0" : "4") : number(new BigDecimal(value));
    }

    /** A sign, an exponent and the digits. For a negative number each digit is turned round, and a letter makes the shorter of two sort last. */
    private static String number(BigDecimal value) {
        if (value.signum() == 0) return "2";
        BigDecimal plain = value.stripTrailingZeros();
        String digits = (EXPONENT_BIAS + plain.precision() - plain.scale())
                + plain.unscaledValue().abs().toString();
        if (value.signum() > 0) return "3" + digits;
        return digits.chars()
                        .map(digit -> '0' + '9' - digit)
                        .collect(() -> new StringBuilder("1"), StringBuilder::appendCodePoint, StringBuilder::append)
                + "n";
    }
}
