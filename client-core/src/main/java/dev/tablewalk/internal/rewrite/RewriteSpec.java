package dev.tablewalk.internal.rewrite;

import dev.tablewalk.internal.query.QuerySpec;
import dev.tablewalk.internal.scan.ScanSettings;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.spi.ColumnCheck;
import dev.tablewalk.spi.RowRewriter;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What an update or a delete of scanned rows was told.
 *
 * @param test gives null for a row that the scan leaves out
 * @param columns has been told what the job counts on
 * @param onFailure takes the rows that cannot be rewritten; if null, the first of them ends the job
 */
public record RewriteSpec(
        QuerySpec query,
        ScanSettings scan,
        Function<Entity, @Nullable Entity> test,
        RowRewriter rewriter,
        ColumnCheck columns,
        @Nullable BiConsumer<EntityKey, RuntimeException> onFailure) {}
