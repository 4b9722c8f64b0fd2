package dev.tablewalk.spi;

import dev.tablewalk.model.Entity;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * The ids of a row's last writes, newest first. This is stored data and never changes; docs/stored-formats.md specifies it. Each entry is
 * a write's id, a dot, and a mark of the ETag that the write was conditional on.
 */
public final class Stamps {
    public static final String PROPERTY = "TablewalkStamps";

    /** An ETag that no row has. A write that is known to be applied returns it if its own version is gone. */
    public static final String STALE_ETAG = "W/\"datetime'1601-01-01T00%3A00%3A00.0000000Z'\"";

    /** Enough to outlast what another writer does while we pause before a retry. */
    private static final int KEPT = 20;

    private static final String INSERTED = "-";
    private static final SecureRandom RANDOM = new SecureRandom();

    private Stamps() {}

    /** A new entry, for a write on this ETag, or for an insert if that is null. */
    public static String next(@Nullable String condition) {
        byte[] id = new byte[9];
        RANDOM.nextBytes(id);
        Base64.Encoder base64 = Base64.getUrlEncoder();
        return base64.encodeToString(id) + "."
                + (condition == null
                        ? INSERTED
                        : base64.encodeToString(Arrays.copyOf(DigestUtils.sha256(condition), 6)));
    }

    /** The row with this entry in front of the earlier ones, as far as they are known. */
    public static Entity add(Entity row, String entry, @Nullable String earlier) {
        return row.toBuilder()
                .set(
                        PROPERTY,
                        Stream.concat(Stream.of(entry), entries(earlier).stream())
                                .limit(KEPT)
                                .collect(Collectors.joining(" ")))
                .build();
    }

    /** A row's stamps as they are stored, or null. */
    public static @Nullable String of(Entity row) {
        return row.find(PROPERTY).orElse(null) instanceof String stamps ? stamps : null;
    }

    public static boolean has(Entity row, String entry) {
        return entries(of(row)).contains(entry);
    }

    /** Whether the row has another write's entry on the same condition. The order proves nothing, since others may write old entries back. */
    public static boolean hasRivalOf(Entity row, String entry) {
        String condition = entry.substring(entry.indexOf('.') + 1);
        return entries(of(row)).stream().anyMatch(other -> other.endsWith("." + condition) && !other.equals(entry));
    }

    private static List<String> entries(@Nullable String stored) {
        return stored == null || stored.isEmpty() ? List.of() : List.of(stored.split(" "));
    }
}
