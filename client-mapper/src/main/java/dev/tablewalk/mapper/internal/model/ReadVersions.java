package dev.tablewalk.mapper.internal.model;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What a later write needs to know about a row that was read, kept under its ETag for as long as any object holds that. It saves
 * the write from reading the row again. Thread-safe.
 */
public final class ReadVersions {
    /** The notes on one version of a row.
     *
     * @param irregular whether writing back the object would change a column's stored type or spelling
     * @param stamps the ids of the row's last writes, or null if it has none
     */
    public record Notes(boolean irregular, @Nullable String stamps) {}

    /** The rows of one transaction can share an ETag. */
    private static final Map<String, Map<EntityKey, Notes>> BY_ETAG = new WeakHashMap<>();

    private ReadVersions() {}

    /** Returns the instance of the ETag that must be handed out, since the notes live as long as it does. */
    public static String note(String etag, EntityKey key, Notes notes) {
        String shared = etag.intern();
        synchronized (BY_ETAG) {
            BY_ETAG.computeIfAbsent(shared, unused -> new HashMap<>(2)).put(key, notes);
        }
        return shared;
    }

    public static Optional<Notes> of(Entity row) {
        synchronized (BY_ETAG) {
            return row.etag().map(BY_ETAG::get).map(rows -> rows.get(row.key()));
        }
    }
}
