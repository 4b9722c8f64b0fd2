package dev.tablewalk.admin;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far the secondary region has caught up.
 *
 * @param status {@code live}, {@code bootstrap} or {@code unavailable}
 * @param lastSync writes before this time can be read there; null if unknown
 */
public record ReplicationStats(String status, @Nullable Instant lastSync) {}
