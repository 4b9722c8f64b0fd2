package dev.tablewalk.transfer.internal.reshape;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.transfer.internal.cells.CellParser;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.Notices;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one column's values have left possible. Where they have two readings, both are followed until a value rules one out. */
final class ColumnEvidence {
    /** A plus before this many digits is more likely a telephone number's. */
    private static final Pattern TELEPHONE = Pattern.compile("\\s*\\+[\\d ]{7,}");

    private static final Pattern PLAIN_INTEGER = Pattern.compile("-?[1-9]\\d{0,8}|0");
    private static final Pattern NOT_FINITE = Pattern.compile("(?i)\\s*(nan|-?inf(inity)?|-?∞)\\s*");

    /** One way to read the column's values. */
    static final class Reading {
        final CellParser parser;
        /** Those that every value so far fits, the best first. */
        final List<EdmType> types;

        Reading(CellParser parser, EdmType... types) {
            this.parser = parser;
            this.types = new ArrayList<>(List.of(types));
        }
    }

    /** With a decimal point and with a decimal comma; with the day first and with the month first. One of each, if it was given. */
    final List<Reading> numbers = new ArrayList<>();

    final List<Reading> times = new ArrayList<>();
    final Reading others;
    /** A value that the two readings take differently. */
    @Nullable
    String twoNumbers;

    @Nullable
    String twoTimes;
    /** The value that made the column text, if earlier ones had another type. */
    @Nullable
    String spoiler;

    boolean anyDigit;
    private boolean anyValue;

    ColumnEvidence(CellSettings settings) {
        Notices silent = new Notices((reason, message) -> {});
        for (CellSettings.DecimalMark mark : CellSettings.DecimalMark.values()) {
            CellParser parser = new CellParser(settings.withDecimalMark(mark), false, silent);
            boolean possible = settings.decimalMark() == null || settings.decimalMark() == mark;
            numbers.add(
                    possible ? new Reading(parser, EdmType.INT32, EdmType.INT64, EdmType.DOUBLE) : new Reading(parser));
        }
        for (CellSettings.DateOrder order : CellSettings.DateOrder.values()) {
            CellParser parser = new CellParser(settings.withDateOrder(order).withZone(ZoneOffset.UTC), false, silent);
            times.add(
                    settings.dateOrder() == null || settings.dateOrder() == order
                            ? new Reading(parser, EdmType.DATE_TIME)
                            : new Reading(parser));
        }
        others = new Reading(new CellParser(settings, false, silent), EdmType.BOOLEAN, EdmType.GUID);
    }

    /** {@code json} says that a String is known to be no number or Boolean, and a number to have a decimal point. */
    void add(Object value, long line, boolean json) {
        String text = value.toString();
        if (isText() || text.isBlank()) return;
        if (json && value instanceof String) {
            numbers.forEach(reading -> reading.types.clear());
            others.types.remove(EdmType.BOOLEAN);
        } else if (json) {
            numbers.get(1).types.clear();
        }
        // PostgreSQL writes t and f.
        if (!text.strip().matches("(?i:true|false)|t|f")) others.types.remove(EdmType.BOOLEAN);
        narrow(others, text);
        anyDigit |= !NOT_FINITE.matcher(text).matches();
        if (!PLAIN_INTEGER.matcher(text).matches()
                && differ(numbers, text)
                && (twoNumbers == null || text.contains(","))) {
            twoNumbers = text;
        }
        if (differ(times, text) && twoTimes == null) twoTimes = text;
        if (isText() && anyValue) spoiler = "line " + line + " has " + Display.quote(text);
        anyValue = true;
    }

    boolean isText() {
        return others.types.isEmpty()
                && possible(numbers).isEmpty()
                && possible(times).isEmpty();
    }

    boolean hasValues() {
        return anyValue;
    }

    static List<Reading> possible(List<Reading> readings) {
        return readings.stream().filter(reading -> !reading.types.isEmpty()).toList();
    }

    private static boolean differ(List<Reading> readings, String text) {
        Object one = narrow(readings.get(0), text);
        Object other = narrow(readings.get(1), text);
        return one != null && other != null && !one.equals(other);
    }

    /** Drops the types that the text does not fit, and returns its value in the first that it does. */
    private static @Nullable Object narrow(Reading reading, String text) {
        Object first = null;
        for (Iterator<EdmType> types = reading.types.iterator(); types.hasNext(); ) {
            Object value = read(types.next(), text, reading.parser);
            if (value == null) types.remove();
            if (first == null) first = value;
        }
        return first;
    }

    private static @Nullable Object read(EdmType type, String text, CellParser parser) {
        try {
            Object value = ValueCast.to(type, text, parser);
            // 10.0 is spelled as a Double, and so is 1e3.
            boolean misspelled = (value instanceof Integer || value instanceof Long) && parser.hasFraction(text);
            // Twenty digits are a number on a card, even if a Double happens to hold them.
            boolean tooLong = value instanceof Double number && Math.abs(number) > 0x1p53 && !parser.hasFraction(text);
            return misspelled
                            || tooLong
                            || (value instanceof Number
                                    && TELEPHONE.matcher(text).matches())
                    ? null
                    : value;
        } catch (IllegalArgumentException e) {
            return null;
        }
    }
}
