package dev.tablewalk.transfer.internal.job;

import dev.tablewalk.Query;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.transfer.internal.io.Reason;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** An export of only some properties. */
public final class SelectedColumns {
    private SelectedColumns() {}

    /** An empty list means all. */
    public static Query<Entity> of(Query<Entity> rows, List<String> select) {
        return select.isEmpty() ? rows : rows.select(select.toArray(String[]::new));
    }

    /** Says what such an export cannot be used for, and names the properties that it never met. */
    public static void report(JobContext context, List<String> select, Set<String> seen, long rows) {
        if (select.isEmpty()) return;
        context.notice(Reason.PARTIAL_ROWS, "the export holds only some of each row's properties");
        if (rows > 0) reportUnseen(context, select, seen);
    }

    public static void reportUnseen(JobContext context, Collection<String> names, Set<String> seen) {
        for (String name : names) {
            if (seen.contains(name) || Limits.SYSTEM_PROPERTIES.contains(name)) continue;
            context.notice(
                    Reason.PROPERTY_NOT_FOUND,
                    "no row has a property " + name + "; check its spelling and its letter case");
        }
    }
}
