package dev.tablewalk.transfer.internal.diff;

import dev.tablewalk.EntityJson;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.chain.BackupEntry;
import dev.tablewalk.transfer.internal.chain.BackupFolder;
import dev.tablewalk.transfer.internal.chain.ChainReader;
import dev.tablewalk.transfer.internal.files.FileRows;
import dev.tablewalk.transfer.internal.files.InputFile;
import dev.tablewalk.transfer.internal.format.RowFile;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import dev.tablewalk.transfer.internal.io.RowReader;
import dev.tablewalk.transfer.internal.io.SortedRows;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.JobEvents;
import dev.tablewalk.transfer.internal.job.RowBounds;
import dev.tablewalk.transfer.internal.reshape.RowAssembler;
import dev.tablewalk.transfer.internal.reshape.RowShape;
import dev.tablewalk.transfer.internal.sort.ExternalSort;
import dev.tablewalk.transfer.internal.sort.RepeatedKeys;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** One side of a diff. Whatever is not stored in key order goes through an external sort when it is opened. */
public sealed interface DiffSide {
    long BUFFERED_CHARS = 12_000_000;

    /** A table gets half of the job's requests and memory, since there are two sides. */
    SortedRows open(JobContext context, RowBounds rows) throws IOException;

    /** For messages. */
    String name();

    /** The table that it reads, or null. */
    default @Nullable Table table() {
        return null;
    }

    /** The same side with these keys and names. A backup's cannot be changed. */
    default DiffSide shaped(RowShape shape, boolean refusesCollisions) {
        Table table = table();
        if (table != null) {
            return shape.changesAnything() ? new Rekeyed(table, shape, refusesCollisions) : new OfTable(table);
        }
        if (!shape.changesAnything()) return this;
        if (this instanceof OfFile side) {
            InputFile file = side.file();
            return new OfFile(
                    new InputFile(file.path(), file.name(), file.format(), file.encoding(), file.cells(), shape));
        }
        throw new IllegalArgumentException(
                "A backup is restored under its own keys; a sync can then give the rows new ones");
    }

    record OfTable(Table table) implements DiffSide {
        @Override
        public String name() {
            return table.uri().toString();
        }

        @Override
        public SortedRows open(JobContext context, RowBounds rows) throws IOException {
            if (table.isSorted()) return new TableRows(context.paced(rows.query(context.patient(table)), 2));
            return sorted(sort ->
                    context.startScan(rows.query(table).map(DiffSide::encode)).forEach(sort::add));
        }
    }

    /**
     * A table's rows under new keys, with the copies that they would have there.
     *
     * @param refusesCollisions false if rows that get the same keys are to come one after the other
     */
    record Rekeyed(Table table, RowShape shape, boolean refusesCollisions) implements DiffSide {
        @Override
        public String name() {
            return table.uri() + " with its new keys";
        }

        public RowAssembler assembler(JobContext context) {
            return new RowAssembler(shape, Map.of(), CellSettings.DEFAULTS, context.notices());
        }

        @Override
        public SortedRows open(JobContext context, RowBounds rows) throws IOException {
            RowAssembler assembler = assembler(context);
            return sorted(sort -> {
                try (RepeatedKeys keys = new RepeatedKeys()) {
                    context.startScan(rows.query(table).filter(row -> !row.isCopy()))
                            .forEach(row -> {
                                Entity moved = assembler.reshape(row).toBuilder()
                                        .etag(row.etag().orElse(null))
                                        .timestamp(row.timestamp().orElse(null))
                                        .build();
                                if (refusesCollisions) {
                                    keys.add(moved.key(), row.key().toString());
                                }
                                List<CopyRows.Copy> copies =
                                        moved.has(CopyRows.PROPERTY) ? CopyRows.carriedOver(row, moved) : List.of();
                                CopyRows.writing(Write.Kind.UPSERT, moved, null, copies)
                                        .forEach(write -> sort.add(encode(write.entity())));
                            });
                    keys.requireNone("This pass wrote nothing");
                }
            });
        }
    }

    /** A row of a file that cannot be read ends the job. */
    record OfFile(InputFile file) implements DiffSide {
        @Override
        public String name() {
            return file.name();
        }

        @Override
        public SortedRows open(JobContext context, RowBounds rows) throws IOException {
            Predicate<Entity> chosen = SyncScope.withoutTimes(rows);
            return sorted(sort -> {
                try (RowFile opened = file.open()) {
                    FileRows all = new FileRows(context, file, opened);
                    RowReader reader = all.reader();
                    context.events().onStep(JobEvents.Step.READ_FILE);
                    long count = 0;
                    for (ParsedRow row = reader.next(); row != null; row = reader.next()) {
                        if (row instanceof ParsedRow.Bad bad) {
                            throw new JobProblem(
                                    bad.problem().reason(),
                                    file.name() + ", line " + bad.line() + ": "
                                            + bad.problem().getMessage());
                        }
                        Entity entity = ((ParsedRow.Good) row).entity();
                        if (chosen.test(entity)) sort.add(encode(entity));
                        all.rowDone(++count);
                    }
                    context.lastRowDone(count);
                }
            });
        }
    }

    record OfBackup(BackupEntry backup) implements DiffSide {
        @Override
        public String name() {
            return backup.path().toString();
        }

        @Override
        public SortedRows open(JobContext context, RowBounds rows) throws IOException {
            Predicate<Entity> test = rows.keyTest();
            if (rows.conditions() != null) {
                test = test.and(
                        SyncScope.checkable(rows.conditions())
                                        .orElseThrow(
                                                () -> new IllegalArgumentException(
                                                        "Only the service can evaluate this filter, so it cannot choose rows of a backup"))
                                ::matches);
            }
            return new ChainReader(BackupFolder.chainOf(backup)).filter(test);
        }
    }

    /** The ETag is kept too, since a sync deletes on that condition. */
    private static ExternalSort.Row encode(Entity row) {
        return new ExternalSort.Row(row.key(), row.etag().orElse("") + "\n" + EntityJson.write(row));
    }

    private static SortedRows sorted(IOConsumer<ExternalSort> fill) throws IOException {
        ExternalSort sort = new ExternalSort(BUFFERED_CHARS);
        try {
            fill.accept(sort);
            // Only one side's buffer is in memory at a time.
            sort.spill();
        } catch (IOException | RuntimeException e) {
            sort.close();
            throw e;
        }
        return new SortedRows() {
            @Override
            public @Nullable Entity next() throws IOException {
                ExternalSort.Row row = sort.next();
                if (row == null) return null;
                int end = row.text().indexOf('\n');
                Entity entity = EntityJson.read(row.text().substring(end + 1));
                return end == 0 ? entity : entity.withEtag(row.text().substring(0, end));
            }

            @Override
            public void close() throws IOException {
                sort.close();
            }
        };
    }
}
