package dev.tablewalk.keys;

import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.text.Times;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/** The encodings of times, all for the years 1 to 9999. */
final class TimeCodecs {
    private static final long FIRST_SECOND = -62_135_596_800L;
    private static final long MAX_TICKS = 3_155_378_975_999_999_999L;
    private static final long TICKS_A_SECOND = 10_000_000;

    private TimeCodecs() {}

    static KeyCodec<Instant> instant() {
        return new FixedCodec<>(
                "Keys.instant()",
                "9999-99-99T99:99:99.9999999Z",
                time -> Times.iso(checked(time)),
                key -> {
                    // The parser would take 24:00 for the next day's midnight.
                    if (key.startsWith("24", 11)) throw new IllegalArgumentException();
                    return checked(Times.parse(key));
                },
                false);
    }

    static KeyCodec<Instant> reverseTicks() {
        return new FixedCodec<>(
                "Keys.reverseTicks()",
                "9".repeat(19),
                time -> Text.zeroPad(Long.toString(MAX_TICKS - ticks(time)), 19),
                key -> ofTicks(MAX_TICKS - Long.parseLong(key)),
                true);
    }

    static KeyCodec<Instant> ticks(int width) {
        if (width != 18 && width != 19) {
            throw new IllegalArgumentException("Ticks have 18 digits, or 19 with a leading zero, not " + width);
        }
        return counted("Keys.ticks(" + width + ")", width, TimeCodecs::ticks, TimeCodecs::ofTicks);
    }

    static KeyCodec<Instant> epochMillis() {
        return counted("Keys.epochMillis()", 13, time -> checked(time).toEpochMilli(), Instant::ofEpochMilli);
    }

    private static KeyCodec<Instant> counted(
            String name, int width, ToLongFunction<Instant> count, LongFunction<Instant> reader) {
        Function<Instant, String> writer = time -> {
            String digits = Long.toString(count.applyAsLong(time));
            if (digits.startsWith("-") || digits.length() > width) {
                throw new IllegalArgumentException(
                        time + " does not fit " + name + ", which has " + width + " digits and no sign");
            }
            return Text.zeroPad(digits, width);
        };
        return new FixedCodec<>(name, "9".repeat(width), writer, key -> reader.apply(Long.parseLong(key)), false);
    }

    private static long ticks(Instant time) {
        return (checked(time).getEpochSecond() - FIRST_SECOND) * TICKS_A_SECOND + time.getNano() / 100;
    }

    private static Instant ofTicks(long ticks) {
        return checked(Instant.ofEpochSecond(FIRST_SECOND + ticks / TICKS_A_SECOND, ticks % TICKS_A_SECOND * 100));
    }

    static KeyCodec<LocalDate> date() {
        return new FixedCodec<>(
                "Keys.date()",
                "9999-99-99",
                day -> checked(day).toString(),
                key -> checked(LocalDate.parse(key)),
                false);
    }

    static KeyCodec<YearMonth> yearMonth() {
        return new FixedCodec<>(
                "Keys.yearMonth()",
                "9999-99",
                month -> checked(month).toString(),
                key -> checked(YearMonth.parse(key)),
                false);
    }

    static Instant checked(Instant time) {
        long second = time.getEpochSecond() - FIRST_SECOND;
        if (second < 0 || second > MAX_TICKS / TICKS_A_SECOND) throw outOfRange(time);
        return time;
    }

    private static <T extends TemporalAccessor> T checked(T date) {
        int year = date.get(ChronoField.YEAR);
        if (year < 1 || year > 9999) throw outOfRange(date);
        return date;
    }

    private static IllegalArgumentException outOfRange(Object time) {
        return new IllegalArgumentException(time + " does not fit a time key, which covers the years 1 to 9999;"
                + " use from or until for an open range, or Keys.int64() for other years");
    }
}
