package dev.tablewalk.transfer.internal.cells;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.Reason;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Dates and times in their common spellings. */
final class DateParser {
    private static final Pattern WHOLE = Pattern.compile(
            "(?:[a-z]{3,9}, )?(?<date>.{6,24}?)(?:(?:t|,? |_)(?<h>\\d{1,2}):(?<m>\\d\\d)(?::(?<s>\\d\\d)(?:[.,](?<f>\\d{1,9}))?)?"
                    + " ?(?<half>[ap]m)? ?(?<zone>z|(?:utc|gmt)?(?:[+-]\\d\\d(?::?\\d\\d)?)?))?");
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})[-/.年] ?(\\d{1,2})[-/.月] ?(\\d{1,2})日?");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d{1,2})([-/.]) ?(\\d{1,2})\\2 ?(\\d{4})");
    private static final Pattern DAY_MONTH = Pattern.compile("(?<d>\\d{1,2})[ -](?<m>[a-z]{3,9})\\.?[ -](?<y>\\d{4})");
    private static final Pattern MONTH_DAY = Pattern.compile("(?<m>[a-z]{3,9})\\.? (?<d>\\d{1,2}),? (?<y>\\d{4})");

    private final CellSettings.@Nullable DateOrder order;
    private final @Nullable ZoneId zone;
    private final Notices notices;
    private @Nullable Boolean dayFirstSoFar;

    DateParser(CellSettings.@Nullable DateOrder order, @Nullable ZoneId zone, Notices notices) {
        this.order = order;
        this.zone = zone;
        this.notices = notices;
    }

    Instant parse(String text) {
        Matcher whole = WHOLE.matcher(text.toLowerCase(Locale.ROOT));
        if (!whole.matches()) throw new DateTimeException(text);
        LocalDateTime local = date(whole.group("date"), text).atTime(time(whole));
        String offset = requireNonNullElse(whole.group("zone"), "");
        if (!offset.isEmpty()) {
            return local.toInstant(
                    offset.matches("[a-z]+") ? ZoneOffset.UTC : ZoneOffset.of(offset.replaceAll("[a-z]", "")));
        }
        if (zone == null) {
            notices.tell(
                    Reason.TIME_ZONE_ASSUMED,
                    "",
                    () -> "times without an offset, like " + Display.quote(text) + ", are read as UTC");
            return local.toInstant(ZoneOffset.UTC);
        }
        if (zone.getRules().getValidOffsets(local).size() != 1) {
            throw new IllegalArgumentException(Display.quote(text) + " occurs twice or never in " + zone
                    + ", as the clocks change; give it an offset");
        }
        return local.atZone(zone).toInstant();
    }

    private static LocalTime time(Matcher whole) {
        if (whole.group("h") == null) return LocalTime.MIDNIGHT;
        int hour = number(whole.group("h"));
        String half = whole.group("half");
        if (half != null) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12 + (half.equals("pm") ? 12 : 0);
        }
        return LocalTime.of(
                hour,
                number(whole.group("m")),
                number(whole.group("s")),
                number((requireNonNullElse(whole.group("f"), "") + "000000000").substring(0, 9)));
    }

    private LocalDate date(String date, String cell) {
        Matcher match = YEAR_FIRST.matcher(date);
        if (match.matches()) {
            return LocalDate.of(number(match.group(1)), number(match.group(2)), number(match.group(3)));
        }
        if (match.usePattern(DAY_MONTH).matches() || match.usePattern(MONTH_DAY).matches()) {
            String name = match.group("m").toUpperCase(Locale.ROOT);
            Month month = Stream.of(Month.values())
                    .filter(candidate -> candidate.name().startsWith(name))
                    .findFirst()
                    .orElseThrow();
            return LocalDate.of(number(match.group("y")), month, number(match.group("d")));
        }
        if (!match.usePattern(YEAR_LAST).matches()) throw new DateTimeException(date);
        int first = number(match.group(1));
        int second = number(match.group(3));
        if (order == null && first != second && first <= 12 && second <= 12) {
            throw new JobProblem(Reason.AMBIGUOUS_DATE, Display.quote(cell) + " may have the day or the month first");
        }
        boolean dayFirst = order == null ? first > 12 : order == CellSettings.DateOrder.DMY;
        LocalDate day = LocalDate.of(number(match.group(4)), dayFirst ? second : first, dayFirst ? first : second);
        // Dots and slashes have customs of their own.
        if (first != second && match.group(2).equals("/")) {
            if (dayFirstSoFar == null) dayFirstSoFar = dayFirst;
            if (dayFirstSoFar != dayFirst) {
                throw new IllegalArgumentException(
                        Display.quote(cell) + " has day and month in another order than earlier dates");
            }
        }
        return day;
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
