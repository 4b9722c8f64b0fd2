package dev.tablewalk.sql.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.model.EdmType;
import java.time.Instant;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One property of the staged rows. Its values of each type lie in a slot of their own, so nothing is converted until all rows have been seen. The column then
 * takes the one type that holds them all exactly, or else is text.
 */
public final class StagedColumn {
    /** The years that TIMESTAMP_NS spans. */
    private static final Instant FIRST_NANOS = Instant.parse("1678-01-01T00:00:00Z");

    private static final Instant LAST_NANOS = Instant.parse("2262-01-01T00:00:00Z");

    private static final Pattern NUMBER = Pattern.compile("(0|-?[1-9]\\d{0,37}|-0)(\\.\\d+)?");

    private final String name;

    /** A time takes two slots: its microseconds, and the nanoseconds beyond those. */
    final Map<EdmType, Integer> slots = new EnumMap<>(EdmType.class);

    private boolean tooLongForDouble;
    private boolean hasNanos;
    private boolean hasDistantTime;
    private boolean hasWords;

    /** The lengths of the whole parts of its texts, while all of those are numbers. */
    private final BitSet wholeDigits = new BitSet();

    StagedColumn(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    static List<String> slotTypes(EdmType type) {
        return switch (type) {
            case STRING -> List.of("VARCHAR");
            case INT32 -> List.of("INTEGER");
            case INT64 -> List.of("BIGINT");
            case DOUBLE -> List.of("DOUBLE");
            case BOOLEAN -> List.of("BOOLEAN");
            case GUID -> List.of("UUID");
            case BINARY -> List.of("BLOB");
            case DATE_TIME -> List.of("TIMESTAMP", "INTEGER");
        };
    }

    void note(Object value) {
        if (!hasWords && value instanceof String text) {
            Matcher number = NUMBER.matcher(text);
            hasWords = !number.matches();
            if (!hasWords) wholeDigits.set(number.end(1));
        }
        if (value instanceof Long number) tooLongForDouble |= number > 1L << 53 || number < -(1L << 53);
        if (value instanceof Instant time) {
            hasNanos |= time.getNano() % 1000 != 0;
            hasDistantTime |= time.isBefore(FIRST_NANOS) || time.isAfter(LAST_NANOS);
        }
    }

    private String slot(EdmType type) {
        return "s" + slots.get(type);
    }

    /** The nanoseconds beyond a time's microseconds, if any time has some. */
    public Optional<String> nanos() {
        return hasNanos && isOnly(EdmType.DATE_TIME) ? Optional.of(nanosSlot()) : Optional.empty();
    }

    private String nanosSlot() {
        return "s" + (requireNonNull(slots.get(EdmType.DATE_TIME)) + 1);
    }

    private boolean isOnly(EdmType... types) {
        return List.of(types).containsAll(slots.keySet());
    }

    /** For a statement. All integers are BIGINT, so that their products do not overflow early. */
    public String forSql() {
        // A NULL without a type can be compared with anything.
        if (slots.isEmpty()) return "NULL";
        if (isOnly(EdmType.DATE_TIME) && hasNanos) {
            return hasDistantTime
                    ? asText()
                    : "make_timestamp_ns(epoch_us(" + slot(EdmType.DATE_TIME) + ") * 1000 + " + nanosSlot() + ")";
        }
        return slots.size() == 1 && !isOnly(EdmType.INT32)
                ? slot(slots.keySet().iterator().next())
                : widened();
    }

    /** In the types that every reader of Parquet knows. Spark has no UUID, nor times finer than microseconds. */
    public String forParquet() {
        if (isOnly(EdmType.DATE_TIME)) return "make_timestamptz(epoch_us(" + slot(EdmType.DATE_TIME) + "))";
        return slots.size() == 1 && !isOnly(EdmType.GUID)
                ? slot(slots.keySet().iterator().next())
                : widened();
    }

    /** Each value's own type, where {@link #forParquet()} does not show it. */
    public Optional<String> types() {
        if (slots.size() == 1 && !isOnly(EdmType.GUID)) return Optional.empty();
        return Optional.of(firstOf(type -> "CASE WHEN " + slot(type) + " IS NOT NULL THEN '" + type + "' END"));
    }

    private String widened() {
        if (isOnly(EdmType.INT32, EdmType.INT64)) return firstOf(type -> slot(type) + "::BIGINT");
        if (isOnly(EdmType.INT32, EdmType.INT64, EdmType.DOUBLE) && !tooLongForDouble) {
            return firstOf(type -> slot(type) + "::DOUBLE");
        }
        return asText();
    }

    private String asText() {
        return firstOf(type -> switch (type) {
            case BINARY -> "base64(" + slot(type) + ")";
            // All with seven digits, so that they sort as times do.
            case DATE_TIME ->
                "strftime(" + slot(type) + ", '%Y-%m-%dT%H:%M:%S.%f') || regexp_replace(lpad(" + nanosSlot()
                        + "::VARCHAR, 3, '0'), '00$', '') || 'Z'";
            default -> slot(type) + "::VARCHAR";
        });
    }

    /** Whether a statement sees it as text although it holds other types, which then compare and sort as text does. */
    public boolean isMadeText() {
        return !isOnly(EdmType.STRING) && forSql().equals(asText());
    }

    /** Whether it is text that spells numbers, and sorts otherwise than those do. The mapper stores a BigDecimal so. */
    public boolean spellsNumbers() {
        return isOnly(EdmType.STRING) && !hasWords && wholeDigits.cardinality() > 1;
    }

    public Set<EdmType> typesHeld() {
        return slots.keySet();
    }

    private String firstOf(Function<EdmType, String> expression) {
        return slots.keySet().stream().map(expression).collect(Collectors.joining(", ", "coalesce(", ")"));
    }
}
