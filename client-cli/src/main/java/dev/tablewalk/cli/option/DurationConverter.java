package dev.tablewalk.cli.option;

import java.time.DateTimeException;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** A length of time as people type it: 90s, 10min, 2h or 1d, or in ISO form such as PT90S. */
final class DurationConverter implements CommandLine.ITypeConverter<Duration> {
    private static final Pattern SHORT =
            Pattern.compile("(\\d{1,6}) ?(?:(d)|([hs]|m(?=(?:in)?$))(?:in)?)", Pattern.CASE_INSENSITIVE);

    @Override
    public Duration convert(String text) {
        Matcher match = SHORT.matcher(text.strip());
        String iso = !match.matches()
                ? text.strip()
                : match.group(2) != null ? "P" + match.group(1) + "D" : "PT" + match.group(1) + match.group(3);
        try {
            Duration length = Duration.parse(iso);
            if (length.compareTo(Duration.ZERO) > 0) return length;
        } catch (DateTimeException e) {
            // Refused below, like a length of zero.
        }
        throw new CommandLine.TypeConversionException(
                "'" + text + "' is not a length of time above zero, like 90s, 10min, 2h or 30d");
    }
}
