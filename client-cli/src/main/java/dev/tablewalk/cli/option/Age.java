package dev.tablewalk.cli.option;

import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAmount;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/**
 * How long ago, as people type it: 90d, 12h, 30min, 2w, 6mo or 1y, or in ISO form.
 *
 * @param amount a Duration, or a Period for months and years
 * @param unclear whether it ends in a small m, which is minutes to some people and months to others
 */
record Age(String text, TemporalAmount amount, boolean unclear) {
    private static final Pattern SHORT = Pattern.compile("(\\d{1,6}) ?([a-zA-Z]+)");

    /** The two ways to write what an m may mean. */
    static String bothReadings(String text) {
        String number = text.replaceAll("\\D", "");
        return "'" + text + "' may be months or minutes; write " + number + "mo or " + number + "min";
    }

    Instant before(Instant now) {
        return now.atOffset(ZoneOffset.UTC).minus(amount).toInstant();
    }

    static final class Converter implements CommandLine.ITypeConverter<Age> {
        @Override
        public Age convert(String given) {
            String text = given.strip();
            Matcher match =
                    SHORT.matcher(text.replaceFirst("(?i)^P(\\d+)M$", "$1mo").replaceFirst("(?i)^P(\\d+[YW])$", "$1"));
            int number = match.matches() ? Integer.parseInt(match.group(1)) : 0;
            String unit = number > 0 ? match.group(2) : "";
            if (unit.equals("M")) throw new CommandLine.TypeConversionException(bothReadings(text));
            TemporalAmount amount = switch (unit.toLowerCase(Locale.ROOT)) {
                case "y", "year", "years" -> Period.ofYears(number);
                case "mo", "month", "months" -> Period.ofMonths(number);
                case "w", "week", "weeks" -> Duration.ofDays(7L * number);
                case "day", "days" -> Duration.ofDays(number);
                case "hour", "hours" -> Duration.ofHours(number);
                case "minute", "minutes" -> Duration.ofMinutes(number);
                default -> new DurationConverter().convert(text);
            };
            return new Age(text, amount, unit.equals("m"));
        }
    }
}
