package dev.tablewalk.mapper.internal.model;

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

    /** Enough to outlast what another writer does while we pause before a retry. */
    private static final int KEPT = 20;

    private static final String INSERTED = "-";
    private static final SecureRandom RANDOM = new SecureRandom();

    /** What a row shows about a write whose reply was lost. */
    public enum Verdict {
        APPLIED,
        /** Another write has taken its place, so it cannot arrive late either. */
        NOT_APPLIED,
        /** The row is as it was, so the write may be sent again. */
        UNCHANGED,
        UNKNOWN
    }

    /**
     * One write's stamp.
     *
     * @param condition the ETag that it requires, or null for an insert
     * @param earlier the entries of the version that it builds on, as far as they are known
     */
    public record Stamp(String id, @Nullable String condition, List<String> earlier) {
        private String entry() {
            return id + "." + mark(condition);
        }

        public Entity addTo(Entity row) {
            return row.toBuilder()
                    .set(
                            PROPERTY,
                            Stream.concat(Stream.of(entry()), earlier.stream())
                                    .limit(KEPT)
                                    .collect(Collectors.joining(" ")))
                    .build();
        }

        /** {@code row} is null if there is none now. */
        public Verdict judge(@Nullable Entity row) {
            if (row == null) return condition == null ? Verdict.UNCHANGED : Verdict.UNKNOWN;
            List<String> entries = entries(of(row));
            if (entries.contains(entry())) return Verdict.APPLIED;
            if (row.etag().filter(etag -> etag.equals(condition)).isPresent()) return Verdict.UNCHANGED;
            // Only one write can succeed on an ETag. The order of the entries proves nothing, since others may write
            // old ones back.
            String ending = "." + mark(condition);
            return entries.stream().anyMatch(entry -> entry.endsWith(ending)) ? Verdict.NOT_APPLIED : Verdict.UNKNOWN;
        }
    }

    private Stamps() {}

    /** A new stamp, after the stored ones if they are known. */
    public static Stamp next(@Nullable String condition, @Nullable String stored) {
        byte[] id = new byte[9];
        RANDOM.nextBytes(id);
        return new Stamp(Base64.getUrlEncoder().encodeToString(id), condition, entries(stored));
    }

    /** The stamp of a row that is about to be written, on the ETag that the row carries. */
    public static Stamp newestOf(Entity stamped) {
        String entry = entries(of(stamped)).get(0);
        return new Stamp(entry.substring(0, entry.indexOf('.')), stamped.etag().orElse(null), List.of());
    }

    /** A row's stamps as they are stored, or null. */
    public static @Nullable String of(Entity row) {
        return row.find(PROPERTY).orElse(null) instanceof String stamps ? stamps : null;
    }

    private static List<String> entries(@Nullable String stored) {
        return stored == null || stored.isEmpty() ? List.of() : List.of(stored.split(" "));
    }

    private static String mark(@Nullable String etag) {
        return etag == null
                ? INSERTED
                : Base64.getUrlEncoder().encodeToString(Arrays.copyOf(DigestUtils.sha256(etag), 6));
    }
}
