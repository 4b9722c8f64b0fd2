package dev.tablewalk.internal.query;

import dev.tablewalk.internal.transport.JobControl;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.TableBeingDeletedException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.spi.IndexRecord;
import dev.tablewalk.spi.IndexWatch;
import java.util.List;
import java.util.function.Consumer;

/** Reads which indexes a table has. */
public final class IndexCatalog {
    private IndexCatalog() {}

    /** The records in a table's index table. There are none if that is missing, or closed to this credential. */
    public static List<IndexRecord> records(TableApi api, String table) {
        QuerySpec all = QuerySpec.of(api, IndexRecord.tableOf(table));
        try (QueryRun<IndexRecord> run = QueryRun.<IndexRecord>oneCall(
                all.with(all.selection().partitions(KeyRange.equalTo(IndexRecord.PARTITION))), IndexRecord::new)) {
            return run.stream().toList();
        } catch (TableException e) {
            if (e.status() == 403 || e.status() == 404 || e instanceof TableBeingDeletedException) return List.of();
            throw e;
        }
    }

    /** For one job that writes rows without their class. */
    public static IndexWatch watch(TableApi api, String table, Consumer<String> onSuspended) {
        TableApi patient = api.isInJob() ? api : api.inJob(JobControl.ofSeparateCalls(api, waiting -> {}));
        return new IndexWatch(
                table,
                () -> records(patient, table),
                write -> patient.write(IndexRecord.tableOf(table), write),
                onSuspended);
    }
}
