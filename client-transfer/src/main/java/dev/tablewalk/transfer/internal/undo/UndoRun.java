package dev.tablewalk.transfer.internal.undo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.EntityJson;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.IndexWatch;
import dev.tablewalk.spi.PlannedWrite;
import dev.tablewalk.spi.WritePlan;
import dev.tablewalk.spi.WriteWatcher;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.JobEvents;
import dev.tablewalk.transfer.internal.sort.ExternalSort;
import dev.tablewalk.transfer.internal.undolog.UndoFile;
import dev.tablewalk.transfer.internal.undolog.UndoLine;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One run of an undo. It sorts the log by row, so that all the writes of one row are judged together. */
public final class UndoRun {
    /** Hears of a row that stays as it is. */
    public interface Listener {
        void onLeft(String table, EntityKey key, String why);
    }

    public record Spec(Path log, TableService account, boolean dryRun, boolean byValues, Listener listener) {}

    public record Totals(long restored, long unchanged, long left) {}

    private static final long BUFFERED_CHARS = 12_000_000;

    private final JobContext context;
    private final Spec job;
    private final UndoFile file;
    private final Map<String, Table> tables = new HashMap<>();
    private final AtomicLong restored = new AtomicLong();
    private final AtomicLong unchanged = new AtomicLong();
    private long left;
    private long lines;
    private long rows;
    private boolean ended;
    private ExternalSort.@Nullable Row next;

    private UndoRun(JobContext context, Spec job, UndoFile file) {
        this.context = context;
        this.job = job;
        this.file = file;
    }

    public static Totals run(JobContext context, Spec job) throws IOException {
        if (!Files.exists(job.log)) throw new NoSuchFileException(job.log.toString());
        try (UndoFile file = new UndoFile(job.log);
                ExternalSort sorted = new ExternalSort(BUFFERED_CHARS)) {
            return new UndoRun(context, job, file).run(sorted);
        }
    }

    private Totals run(ExternalSort sorted) throws IOException {
        context.events().onStep(JobEvents.Step.CHECK);
        file.read(line -> take(line, sorted));
        if (!ended) context.notice(Reason.SCOPE, "the job did not finish, so the log has the rows that it had reached");
        List<String> dropped = tables.values().stream()
                .filter(table -> !context.patient(table).exists())
                .map(Table::name)
                .sorted()
                .toList();
        if (!job.dryRun) file.beginUndo();
        context.events().onStep(JobEvents.Step.COMPARE);
        for (next = sorted.next(); next != null; ) {
            if (dropped.contains(requireNonNull(tables.get(tableOf(next))).name())) {
                next = sorted.next();
            } else {
                undoTable(tableOf(next), sorted);
            }
        }
        if (!dropped.isEmpty()) {
            throw new JobProblem(
                    Reason.CHANGED_MEANWHILE,
                    "The table " + String.join(" and ", dropped)
                            + " is gone. To get the job's deleted rows back, create it and undo again."
                            + (tables.size() > dropped.size() && !job.dryRun ? " The other tables are undone." : ""));
        }
        return new Totals(restored.get(), unchanged.get(), left);
    }

    private void take(UndoLine line, ExternalSort sorted) {
        context.rowDone(++lines);
        context.throwIfCancelled();
        if (line.kind() == UndoLine.Kind.END) {
            ended = true;
        } else if (line.kind() == UndoLine.Kind.UNDO) {
            context.notice(
                    Reason.SCOPE,
                    "an undo of this log began at " + line.row() + "; the rows that it put back are not counted again");
        } else if (line.kind() == UndoLine.Kind.JOB) {
            Table table = job.account.table(URLDecoder.decode(line.table(), UTF_8));
            if (!UndoFile.accountOf(table).equals(line.etag())) {
                throw new JobProblem(
                        Reason.OTHER_SOURCE,
                        job.log + " is of a job on " + line.etag() + ", not on " + UndoFile.accountOf(table)
                                + ". Nothing was written. A local service must be on the port that it had");
            }
            if (tables.put(line.table(), table) == null) {
                context.notice(
                        Reason.SCOPE,
                        (job.dryRun ? "checking" : "undoing") + " the " + line.detail() + " of " + table.uri()
                                + " that began at " + line.row());
            }
        } else {
            if (!tables.containsKey(line.table())) {
                throw new JobProblem(Reason.BAD_FILE, job.log + " is damaged: it lacks the line of a job");
            }
            EntityKey key = EntityJson.read(line.row()).key();
            // No encoded name has a slash, so the table can go in front of the partition.
            sorted.add(new ExternalSort.Row(
                    new EntityKey(line.table() + "/" + key.partitionKey(), key.rowKey()), lines + " " + line.encode()));
        }
    }

    private static String tableOf(ExternalSort.Row row) {
        return row.key().partitionKey().split("/", 2)[0];
    }

    private void undoTable(String name, ExternalSort sorted) throws IOException {
        Table table = requireNonNull(tables.get(name));
        IndexWatch indexes = context.indexWatch(table);
        try (BulkWriter out = context.writer(table).build()) {
            while (next != null && tableOf(next).equals(name)) {
                RowHistory history = nextHistory(next.key(), sorted);
                context.rowDone(++rows);
                context.throwIfCancelled();
                if (history.isEmpty()) continue;
                RowUndo undo = new RowUndo(name, table, history, indexes);
                Entity asked = requireNonNullElse(
                        history.original(),
                        Entity.builder("", "")
                                .unchecked()
                                .key(history.key.partitionKey(), history.key.rowKey())
                                .build());
                out.submit(
                        PlannedWrite.of(history.key, PlannedWrite.Need.ROW, undo::plan, undo),
                        Write.upsert(asked),
                        null);
            }
        }
        indexes.end();
    }

    private RowHistory nextHistory(EntityKey key, ExternalSort sorted) throws IOException {
        Map<Long, UndoLine> inOrder = new TreeMap<>();
        for (; next != null && next.key().equals(key); next = sorted.next()) {
            String[] parts = next.text().split(" ", 2);
            inOrder.put(Long.valueOf(parts[0]), UndoLine.decode(parts[1]).orElseThrow());
        }
        RowHistory history = new RowHistory(new EntityKey(key.partitionKey().split("/", 2)[1], key.rowKey()));
        inOrder.values().forEach(history::add);
        return history;
    }

    private synchronized void report(Table table, EntityKey key, RowHistory.Obstacle obstacle) {
        left++;
        job.listener.onLeft(table.name(), key, obstacle.words);
    }

    /** The write that puts one row back. It is planned anew whenever somebody else gets in first. */
    private final class RowUndo implements WriteWatcher {
        private final String name;
        private final Table table;
        private final RowHistory history;
        private final IndexWatch indexes;
        private RowHistory.Obstacle obstacle = RowHistory.Obstacle.NONE;

        /** What an attempt that got no clear answer would have left. */
        private @Nullable String inDoubt;

        RowUndo(String name, Table table, RowHistory history, IndexWatch indexes) {
            this.name = name;
            this.table = table;
            this.history = history;
            this.indexes = indexes;
        }

        WritePlan plan(@Nullable Entity present) {
            if (UndoLine.digest(present).equals(inDoubt)) return end(true);
            RowHistory.Verdict verdict =
                    history.judge(present, job.byValues, context.keeping().timestampName());
            obstacle = verdict.obstacle();
            Entity old = verdict.version();
            if (Objects.equals(old, present)) return end(false);
            if (job.dryRun) return end(true);
            if (old == null) {
                return new WritePlan(CopyRows.deleting(requireNonNull(present)), WritePlan.Repeat.ALWAYS, null);
            }
            Entity row = context.keeping().withTimestamp(old, old).toBuilder()
                    .etag(present == null ? null : present.etag().orElseThrow())
                    .build();
            indexes.beforeWriting(present, row);
            return new WritePlan(
                    CopyRows.writing(
                            present == null ? Write.Kind.INSERT : Write.Kind.REPLACE,
                            row,
                            present,
                            CopyRows.listedIn(row)),
                    WritePlan.Repeat.ALWAYS,
                    null);
        }

        private WritePlan end(boolean written) {
            if (obstacle != RowHistory.Obstacle.NONE) {
                report(table, history.key, obstacle);
            } else {
                (written ? restored : unchanged).incrementAndGet();
            }
            if (!job.dryRun) {
                file.append(UndoLine.about(
                        obstacle == RowHistory.Obstacle.NONE ? UndoLine.Kind.UNDONE : UndoLine.Kind.LEFT,
                        name,
                        history.key,
                        "",
                        ""));
            }
            return WritePlan.NONE;
        }

        @Override
        public void onSending(@Nullable Entity stored, WritePlan plan) {
            inDoubt = UndoLine.digest(
                    plan.row().kind() == Write.Kind.DELETE ? null : plan.row().entity());
        }

        @Override
        public void awaitRecorded() {}

        @Override
        public void onNotApplied() {
            inDoubt = null;
        }

        @Override
        public void onApplied(String etag) {
            end(true);
        }
    }
}
