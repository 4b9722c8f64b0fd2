package dev.tablewalk.mapper.internal.convert;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as .NET's TimeSpan stores them. */
final class TimeSpans {
    private static final Pattern TEXT =
            Pattern.compile("(-)?(?:(\\d{1,8})\\.)?([01]?\\d|2[0-3]):([0-5]\\d):([0-5]\\d)(\\.\\d{1,7})?");
    private static final Duration TICK = Duration.ofNanos(100);

    private TimeSpans() {}

    /** Like {@code 1.02:03:04.5000000}, which is what {@code TimeSpan.ToString()} gives. */
    static String text(Duration duration) {
        Duration size = ofTicks(ticks(duration)).abs();
        return (duration.isNegative() && !size.isZero() ? "-" : "")
                + (size.toDays() == 0 ? "" : size.toDays() + ".")
                + String.format(
                        Locale.ROOT, "%02d:%02d:%02d", size.toHoursPart(), size.toMinutesPart(), size.toSecondsPart())
                + (size.toNanosPart() == 0 ? "" : String.format(Locale.ROOT, ".%07d", size.toNanosPart() / 100));
    }

    /** That, or the ISO form, which Microsoft's newer SDK writes. */
    static Duration parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) return Duration.parse(text);
        return Duration.parse(requireNonNullElse(parts.group(1), "") + "P" + requireNonNullElse(parts.group(2), "0")
                + "DT" + parts.group(3) + "H" + parts.group(4) + "M" + parts.group(5)
                + requireNonNullElse(parts.group(6), "") + "S");
    }

    static long ticks(Duration duration) {
        return duration.dividedBy(TICK);
    }

    static Duration ofTicks(long ticks) {
        return TICK.multipliedBy(ticks);
    }
}
