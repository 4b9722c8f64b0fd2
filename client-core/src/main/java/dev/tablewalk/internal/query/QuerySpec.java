package dev.tablewalk.internal.query;

import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.spi.JobSettings;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a query was told, except how to map its rows. Immutable.
 *
 * @param merge null unless partitions are merged by RowKey
 */
public record QuerySpec(
        TableApi api, Selection selection, @Nullable Merge merge, Paging paging) {
    /** The partitions to merge, distinct and sorted, and how many requests may run at once. */
    public record Merge(List<String> partitions, int concurrency) {}

    public static QuerySpec of(TableApi api, String table) {
        return new QuerySpec(api, Selection.of(table, api.dialect()), null, Paging.DEFAULTS);
    }

    public QuerySpec with(Selection changed) {
        return new QuerySpec(api, changed, merge, paging);
    }

    public QuerySpec with(Paging changed) {
        return new QuerySpec(api, selection, merge, changed);
    }

    public QuerySpec with(TableApi changed) {
        return new QuerySpec(changed, selection, merge, paging);
    }

    public JobSettings job() {
        return paging.job();
    }

    /** The operations for one run, with the job's pace. */
    public TableApi pacedApi() {
        return api.pacedBy(job(), selection.table());
    }

    /** What is listed for this query: a lookup's entries, and otherwise its own rows. */
    public QuerySpec entries() {
        return with(selection.entries(api.dialect()));
    }

    public QuerySpec keysOnly() {
        return with(selection.keysOnly());
    }

    /** A second merge keeps only the partitions that both name. */
    public QuerySpec merging(Collection<String> partitionKeys, int concurrency) {
        List<String> keys = partitionKeys.stream()
                .map(Keys::requireLegal)
                .distinct()
                .sorted()
                .filter(key -> merge == null || Collections.binarySearch(merge.partitions, key) >= 0)
                .toList();
        return new QuerySpec(api, selection, new Merge(keys, concurrency), paging);
    }

    /** Stored in cursors, pieces and checkpoints, to tie them to this query. */
    public long fingerprint() {
        return selection.fingerprint(
                merge == null
                        ? List.of()
                        : Stream.concat(Stream.of("merge"), merge.partitions.stream())
                                .toList());
    }

    /** The ranges of keys that hold the rows, in order. */
    public List<KeyBounds> bounds() {
        List<String> listed = merge == null
                ? selection.listedPartitions()
                : merge.partitions.stream().filter(selection::reaches).toList();
        Stream<KeyRange> partitions = listed == null
                ? Stream.of(selection.partitions())
                : listed.stream().map(KeyRange::equalTo);
        return partitions.map(range -> new KeyBounds(range, selection.rows())).toList();
    }

    /** Throws if there is a limit or a cursor, which only make sense when rows are read in order. */
    public void requireUnpaged() {
        if (paging.limit() != Long.MAX_VALUE || paging.after() != null) {
            throw new IllegalStateException(
                    "Parallel reading has no order, so it takes no limit or cursor; iterate the query, or use a checkpoint");
        }
    }

    @Override
    public String toString() {
        String filter = selection.text();
        return (merge == null ? "" : merge.partitions.size() + " partitions of ")
                + selection.table()
                + (filter.isEmpty() ? "" : " where " + Text.printable(filter, 2000));
    }
}
