package dev.tablewalk.transfer.internal.weblog;

import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.EntityKey;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Gives the hits of one log their keys. A hit gets the same keys when its file has grown, has another name, or has had
 * other lines mended. This is stored data; docs/stored-formats.md specifies it.
 */
final class HitKeys {
    /** The distinct lines that are remembered. Equal lines have the same time, so they lie close together. */
    private static final int REMEMBERED = 50_000;

    private static final int HOUR_LENGTH = "2024-02-29T13".length();

    private record Line(Instant time, String digest) {}

    private final Map<Line, Integer> counts = new LinkedHashMap<>();
    private Instant forgottenUntil = Instant.MIN;
    private long hits;

    /** Tells this section from that of another server, which may have an equal line. */
    private String section = "";

    private boolean sectionHasHits;

    /** The date is the text of the section's {@code #Date}. */
    void beginSection(String date) {
        section = date;
        sectionHasHits = false;
    }

    EntityKey next(Instant time, String text) {
        if (!sectionHasHits) section += "\n" + text;
        sectionHasHits = true;
        hits++;
        Line line = new Line(time, DigestUtils.sha256Hex(section + "\n" + text).substring(0, 20));
        // A line from a forgotten time may have had a twin, so only its place can tell the two apart.
        boolean countable = time.isAfter(forgottenUntil) || counts.containsKey(line);
        String occurrence = countable ? counts.merge(line, 1, Integer::sum).toString() : "p" + hits;
        if (counts.size() > REMEMBERED) forgetOldest();
        String instant = Keys.instant().encode(time);
        return new EntityKey(
                instant.substring(0, HOUR_LENGTH) + "_" + line.digest.charAt(0),
                instant + "_" + line.digest + "_" + occurrence);
    }

    private void forgetOldest() {
        Line oldest = counts.keySet().iterator().next();
        counts.remove(oldest);
        if (oldest.time.isAfter(forgottenUntil)) forgottenUntil = oldest.time;
    }
}
