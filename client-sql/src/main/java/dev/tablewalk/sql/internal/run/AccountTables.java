package dev.tablewalk.sql.internal.run;

import dev.tablewalk.Query;
import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.spi.JobSettings;
import dev.tablewalk.sql.internal.plan.KeyBox;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The tables of an account. */
public record AccountTables(TableService service) implements TableSource {
    @Override
    public List<String> names() {
        try {
            return StreamSupport.stream(service.tables().spliterator(), false).toList();
        } catch (TableException mayNotList) {
            return List.of();
        }
    }

    @Override
    public boolean sample(String table, KeyBox box, int rows, Consumer<Entity> out) {
        Table named;
        try {
            named = service.table(table);
        } catch (IllegalArgumentException noTablesName) {
            return false;
        }
        try {
            // Row keys across partitions could make this a long search.
            query(named, box.partitions().single().isPresent() ? box : new KeyBox(box.partitions(), KeyRange.all()))
                    .limit(rows)
                    .forEach(out);
            return true;
        } catch (TableNotFoundException e) {
            return false;
        }
    }

    private static Query<Entity> query(Table table, KeyBox box) {
        return table.query().partitions(box.partitions()).rowKeys(box.rows());
    }

    /** Single partitions with the same rows share a query, which reads them side by side. */
    private static List<Query<Entity>> queries(Table table, List<KeyBox> boxes) {
        List<Query<Entity>> queries = new ArrayList<>();
        Map<KeyRange, List<String>> lists = new LinkedHashMap<>();
        for (KeyBox box : boxes) {
            box.partitions()
                    .single()
                    .ifPresentOrElse(
                            key -> lists.computeIfAbsent(box.rows(), unused -> new ArrayList<>())
                                    .add(key),
                            () -> queries.add(query(table, box)));
        }
        lists.forEach((rows, keys) ->
                queries.add(table.query().where(Filter.in("PartitionKey", keys)).rowKeys(rows)));
        return queries;
    }

    @Override
    public void read(
            String table,
            List<KeyBox> boxes,
            @Nullable List<String> columns,
            ReadSettings settings,
            Consumer<Entity> out) {
        JobSettings job = settings.job();
        long read = 0;
        for (Query<Entity> part : queries(service.table(table), boxes)) {
            Query<Entity> query = part.pageSize(settings.pageSize());
            Scan<Entity> scan = (columns == null ? query : query.select(columns.toArray(String[]::new))).scan();
            long before = read;
            read += (job.flatOut() ? scan.flatOut() : scan)
                    .parallelism(job.parallelismOr(32))
                    .maxRowsPerSecond(job.maxRowsPerSecond())
                    .maxBufferedBytes(job.maxBufferedBytesOr(64L << 20))
                    .cancelWhen(job::isCancelled)
                    .onProgress(progress -> {
                        settings.listener().onPace(progress.pace());
                        progress.waiting()
                                .ifPresentOrElse(
                                        settings.listener()::onWaiting,
                                        () -> settings.progress(before + progress.rows()));
                    })
                    .forEach(row -> {
                        if (!row.isCopy()) out.accept(row);
                    });
        }
    }
}
