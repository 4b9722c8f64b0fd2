package dev.tablewalk.cli.option;

import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.transfer.RowTemplate;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** A key as it was typed. It may hold values with codecs, such as {@code order_{42:pad10}} or {@code {now-1h:instant}}. Other braces are just text. */
public record KeyText(String text) {
    /** A mistyped codec or a forgotten brace must fail. As plain text, its brace would sort after nearly every key. */
    private static final Pattern CODEC = Pattern.compile(
            "\\{[^{}\"]*:\\s*[a-zA-Z]\\w*\\s*(?:}|$)|^[^{}\"]*:[a-zA-Z]\\w*}|\\{(now(-\\w+)?|\\d{4}-\\d\\d-\\d\\d[^{}]*)(?:}|$)");

    private static final Pattern NOW = Pattern.compile("\\{now(?:-(\\w+))?(?=[:}])");
    private static final Pattern DESCENDING = Pattern.compile("(?i):\\s*reverseTicks\\s*}");

    public String key() {
        if (!CODEC.matcher(text).find()) return text;
        if (CODEC.matcher(text).results().anyMatch(found -> found.group(1) != null) && !text.contains("{{")) {
            throw new IllegalArgumentException("The time in " + Words.quote(text)
                    + " needs a codec that says how the key spells it, as in {now-1h:instant}");
        }
        try {
            return RowTemplate.key(NOW.matcher(text).replaceAll(now -> "{" + ago(now.group(1))));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "Cannot make a key of " + Words.quote(text) + ": " + e.getMessage()
                            + ". A brace that is meant as text is written twice",
                    e);
        }
    }

    private static Instant ago(@Nullable String given) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        if (given == null) return now;
        try {
            Age age = new Age.Converter().convert(given);
            if (age.unclear()) throw new IllegalArgumentException(Age.bothReadings(given));
            return age.before(now);
        } catch (CommandLine.TypeConversionException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    boolean namesNow() {
        return NOW.matcher(text).find();
    }

    /** Whether it has a time that is written so that later ones sort first. */
    boolean isDescending() {
        return DESCENDING.matcher(text).find();
    }
}
