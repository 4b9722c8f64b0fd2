package dev.tablewalk.mapper.internal.write;

import dev.tablewalk.spi.Stamps;
import dev.tablewalk.spi.Texts;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the mapper knows of the service's ETags, which hold the time of the write. */
final class Etags {

    private static final Pattern FORM = Pattern.compile("W/\"datetime'(.+)'\"");

    private Etags() {}

    static Optional<Instant> timeOf(String etag) {
        Matcher time = FORM.matcher(etag);
        try {
            return time.matches() && !etag.equals(Stamps.STALE_ETAG)
                    ? Optional.of(Texts.parseTime(time.group(1).replace("%3A", ":")))
                    : Optional.empty();
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }
}
