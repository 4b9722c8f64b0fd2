package dev.tablewalk.keys;

import dev.tablewalk.internal.text.Text;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Times in a pattern such as {@code yyyyMMddHHmm}. Only patterns whose keys sort by time are taken. */
final class TimePattern {
    private static final String BETWEEN = "(?:[-_.:, ]|'[TZ]')*";

    private static final Pattern SORTABLE = Pattern.compile(
            String.join(BETWEEN, "yyyy(?:", "MM(?:", "dd(?:", "HH(?:", "mm(?:", "ss(?:", "S{1,9})?)?)?)?)?)?", ""));

    private TimePattern() {}

    static KeyCodec<Instant> codec(String pattern) {
        if (!SORTABLE.matcher(pattern).matches()) {
            throw new IllegalArgumentException("The pattern " + Text.quote(pattern)
                    + " would not sort by time. Write yyyy, MM, dd, HH, mm, ss and S for each digit of"
                    + " the fraction, in that order and as far as you need, with - _ . : or 'T' between them");
        }
        String name = "Keys.time(" + Text.quote(pattern) + ")";
        DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern.replace('y', 'u'), Locale.ROOT)
                .withZone(ZoneOffset.UTC);
        Function<Instant, String> writer = time -> {
            String key = format.format(TimeCodecs.checked(time));
            if (!read(key).equals(time)) {
                throw new IllegalArgumentException(time + " is finer than " + name + " can hold; truncate it first");
            }
            return key;
        };
        return new FixedCodec<>(
                name, pattern.replaceAll("[yMdHmsS]", "9").replace("'", ""), writer, TimePattern::read, false);
    }

    /** The digits are those of a whole time, as far as they go. */
    private static Instant read(String key) {
        String digits = key.replaceAll("\\D", "");
        String all = digits + "00000101000000000000000".substring(digits.length());
        int[] ends = {0, 4, 6, 8, 10, 12, 14, 23};
        int[] parts = IntStream.range(0, 7)
                .map(i -> Integer.parseInt(all, ends[i], ends[i + 1], 10))
                .toArray();
        return TimeCodecs.checked(LocalDateTime.of(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[6])
                .toInstant(ZoneOffset.UTC));
    }
}
