package dev.tablewalk.support;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Random rows whose properties hold any type, and random filters on them. Each filter comes with its meaning, worked out here
 * without the client's code.
 */
public final class MixedTypes {
    /** The values lie close together, and at the edges where one type of number ends. */
    public static final List<Object> NUMBERS = List.of(
            0,
            1,
            5,
            6,
            -5,
            Integer.MAX_VALUE,
            Integer.MIN_VALUE,
            0L,
            5L,
            7L,
            -5L,
            1L << 31,
            -(1L << 31) - 1,
            (1L << 53) + 1,
            1L << 53,
            Long.MAX_VALUE,
            Long.MIN_VALUE + 1,
            0.0,
            5.0,
            5.5,
            -5.5,
            0.25,
            0x1p31,
            0x1p31 + 0.5,
            0x1p53,
            0x1p63,
            -1e30,
            1e30);

    private static final List<Object> OTHERS = List.of(
            "",
            "5",
            "a",
            "b",
            "o'k",
            true,
            false,
            Instant.parse("2020-01-01T00:00:00Z"),
            Instant.parse("2020-01-01T00:00:00.0000001Z"),
            new UUID(1, 2),
            new UUID(-1, 2),
            new byte[] {1},
            new byte[] {-1, 0});

    private static final List<Object> WITHOUT_LITERAL =
            List.of(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);

    private static final List<String> OPERATORS = List.of("eq", "ne", "gt", "ge", "lt", "le");

    /** OData text, and whether a row's properties meet it. */
    public record Condition(String odata, Predicate<Map<String, Object>> meaning) {}

    private final Random random;

    public MixedTypes(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    public Object value() {
        return pick(random.nextInt(3) > 0 ? NUMBERS : OTHERS);
    }

    /** Each of these properties is absent now and then. */
    public Map<String, Object> row(String... properties) {
        Map<String, Object> row = new LinkedHashMap<>();
        for (String name : properties) {
            if (random.nextInt(8) > 0) row.put(name, random.nextInt(20) == 0 ? pick(WITHOUT_LITERAL) : value());
        }
        return row;
    }

    /** {@code literals} gives a value for a property to be compared with. */
    public Condition condition(int depth, List<String> properties, Function<String, Object> literals) {
        int kind = depth == 0 ? 0 : random.nextInt(6);
        String property = pick(properties);
        if (kind <= 1) return comparison(property, pick(OPERATORS), literals.apply(property));
        if (kind == 2) {
            Condition inner = condition(depth - 1, properties, literals);
            return new Condition("not (" + inner.odata + ")", inner.meaning.negate());
        }
        List<Condition> parts = Stream.generate(() -> kind == 3
                        ? comparison(property, "eq", literals.apply(property))
                        : condition(depth - 1, properties, literals))
                .limit(2 + random.nextInt(kind == 3 ? 20 : 3))
                .toList();
        boolean all = kind == 5;
        return new Condition(
                parts.stream().map(Condition::odata).collect(Collectors.joining(all ? " and " : " or ", "(", ")")),
                row -> all
                        ? parts.stream().allMatch(part -> part.meaning.test(row))
                        : parts.stream().anyMatch(part -> part.meaning.test(row)));
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Condition comparison(String property, String operator, Object literal) {
        return new Condition(
                property + " " + operator + " " + spell(literal), row -> holds(row.get(property), operator, literal));
    }

    private static boolean holds(@Nullable Object stored, String operator, Object literal) {
        boolean numbers = stored instanceof Number && literal instanceof Number;
        if (stored == null || !(numbers || stored.getClass() == literal.getClass())) return false;
        if (stored.equals(Double.NaN)) return operator.equals("ne");
        int order = numbers
                ? exact(stored).compareTo(exact(literal))
                : sortable(stored).compareTo(sortable(literal));
        return (order < 0
                        ? List.of("ne", "lt", "le")
                        : order > 0 ? List.of("ne", "gt", "ge") : List.of("eq", "ge", "le"))
                .contains(operator);
    }

    private static BigDecimal exact(Object number) {
        if (!(number instanceof Double value)) return new BigDecimal(number.toString());
        return new BigDecimal(Math.max(-Double.MAX_VALUE, Math.min(Double.MAX_VALUE, value)));
    }

    private static String sortable(Object value) {
        if (value instanceof Instant time) return time.getEpochSecond() + "." + (1_000_000_000 + time.getNano());
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
    }

    private static String spell(Object value) {
        if (value instanceof String text) return "'" + text.replace("'", "''") + "'";
        if (value instanceof Instant) return "datetime'" + value + "'";
        if (value instanceof UUID) return "guid'" + value + "'";
        if (value instanceof byte[]) return "X'" + sortable(value) + "'";
        return value + (value instanceof Long ? "L" : "");
    }
}
