package dev.tablewalk.internal.query;

import dev.tablewalk.internal.transport.JobControl;
import dev.tablewalk.internal.transport.PageRequest;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.wire.ReplyPage;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.AuthenticationException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.TableBeingDeletedException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.spi.IndexRecord;
import dev.tablewalk.spi.IndexWatch;
import dev.tablewalk.spi.JobSettings;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/** Reads which indexes a table has. */
public final class IndexCatalog {
    private static final int SAMPLE_ROWS = 1000;

    private IndexCatalog() {}

    /** For a writer. It throws if the table has indexes whose records it may not read, since it could neither keep nor suspend them. */
    public static List<IndexRecord> records(TableApi api, String table) {
        return read(api, table).orElseGet(() -> {
            if (!looksIndexed(api, table)) return List.of();
            throw new IllegalStateException("Table " + table
                    + " has indexes, which a write could leave incomplete, and this credential cannot read "
                    + IndexRecord.tableOf(table) + ". Use one that covers both tables");
        });
    }

    private static boolean looksIndexed(TableApi api, String table) {
        try {
            ReplyPage<Entity> sample = api.query(
                            new PageRequest(
                                    table,
                                    null,
                                    Selection.KEYS + "," + IndexRecord.SIGN,
                                    SAMPLE_ROWS,
                                    null,
                                    Long.MAX_VALUE),
                            next -> {})
                    .page();
            return sample != null && sample.items().stream().anyMatch(row -> row.has(IndexRecord.SIGN));
        } catch (AuthenticationException mayOnlyWrite) {
            return false;
        }
    }

    /** The records in a table's index table, of which there are none if that is missing. Empty if it is closed to this credential. */
    static Optional<List<IndexRecord>> read(TableApi api, String table) {
        QuerySpec all = QuerySpec.of(api, IndexRecord.tableOf(table));
        try (QueryRun<IndexRecord> run = QueryRun.<IndexRecord>oneCall(
                all.with(all.selection().partitions(KeyRange.equalTo(IndexRecord.PARTITION))), IndexRecord::new)) {
            return Optional.of(run.stream().toList());
        } catch (TableException e) {
            if (e.status() == 403) return Optional.empty();
            if (e.status() == 404 || e instanceof TableBeingDeletedException) return Optional.of(List.of());
            throw e;
        }
    }

    /** For one job that writes rows without their class. */
    public static IndexWatch watch(TableApi api, String table, JobSettings job, Consumer<String> onSuspended) {
        TableApi patient = api.isInJob() && job.cancellation() == null
                ? api
                : api.inJob(JobControl.ofSeparateCalls(api, waiting -> {
                    if (job.isCancelled()) throw new CancellationException("The job was cancelled");
                }));
        return new IndexWatch(
                table,
                () -> records(patient, table),
                write -> patient.write(IndexRecord.tableOf(table), write),
                onSuspended);
    }
}
