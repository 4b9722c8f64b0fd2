package dev.tablewalk.mapper.internal.write;

import dev.tablewalk.model.EntityKey;
import java.util.List;

/** Where a patch is applied: in the table, or within a transaction. */
public interface PatchTarget {
    /** Returns the row's ETag afterwards. {@code etag} is the caller's condition, or a star. */
    String patch(EntityKey key, List<FieldChange> changes, String etag);
}
