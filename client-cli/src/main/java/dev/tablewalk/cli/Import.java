package dev.tablewalk.cli;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.EntityJson;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.model.WriteFailure;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** One run of an import. Each row read ends up written, skipped or rejected. */
final class Import {
    enum Mode {
        INSERT(Write.Kind.INSERT),
        UPSERT(Write.Kind.UPSERT),
        MERGE(Write.Kind.UPSERT_MERGE),
        SKIP(Write.Kind.INSERT);

        final Write.Kind kind;

        Mode(Write.Kind kind) {
            this.kind = kind;
        }
    }

    /** The most rows between two saves, and so the most whose fate a crash can leave open. */
    private static final int STRETCH = 20_000;

    private final Table table;
    private final Mode mode;
    private final Speed speed;
    private final JobFile job;
    private final Rejects rejects;
    /** Up to this row, a conflict may be with what a crashed run wrote itself. */
    private final long doubtfulUntil;

    private final Queue<WriteFailure> doubtful = new ConcurrentLinkedQueue<>();
    private final AtomicLong skipped;
    private final AtomicLong written;
    private long read;

    Import(Table table, Mode mode, Speed speed, JobFile job, Rejects rejects) {
        this.table = table;
        this.mode = mode;
        this.speed = speed;
        this.job = job;
        this.rejects = rejects;
        doubtfulUntil = job.number("open");
        skipped = new AtomicLong(job.number("skipped"));
        written = new AtomicLong(job.number("written"));
    }

    void run(TextFile text, RowReader reader, Shell shell) throws IOException {
        // Read again rather than sought past: a CSV row may inherit its types from earlier ones.
        while (read < job.number("read") && reader.next() != null) read++;
        BooleanSupplier stop = shell.stopRequests();
        RuntimeException halt = null;
        try (Meter meter = new Meter(shell, "import", true);
                BulkWriter out = speed.writer(table).onFailure(this::refused).build()) {
            save(out, true);
            long savedAt = read;
            while (halt == null) {
                RowReader.Parsed row;
                try {
                    if (stop.getAsBoolean()) throw new CancellationException();
                    row = reader.next();
                } catch (IllegalArgumentException | CancellationException e) {
                    halt = e;
                    break;
                }
                if (row == null) break;
                if (read - savedAt == STRETCH) {
                    if (job.kept() || !doubtful.isEmpty()) save(out, true);
                    savedAt = read;
                }
                send(row, out);
                if (read % 500 == 1) meter.show(read, text.fractionRead());
            }
            save(out, false);
            if (halt == null) job.put("done", 1).save();
        }
        shell.note("Read " + Cells.rows(read) + ": " + Cells.count(job.number("written")) + " written, "
                + Cells.count(skipped.get()) + " skipped, " + Cells.count(rejects.count()) + " rejected.");
        if (halt != null) throw halt;
    }

    private void send(RowReader.Parsed row, BulkWriter out) {
        read++;
        Entity entity = row.entity();
        // These writes send no ETag, so it can carry the row's origin to the failure handler at no cost.
        if (entity != null) {
            out.write(Write.of(mode.kind, entity.withEtag(read + ":" + row.line())));
        } else {
            rejects.add(row);
        }
    }

    private static long origin(Write write, int part) {
        return Long.parseLong(write.entity().etag().orElseThrow().split(":", -1)[part]);
    }

    private void save(BulkWriter out, boolean goingOn) {
        out.flush();
        settle();
        job.put("read", read)
                .put("written", written.get() + out.written())
                .put("skipped", skipped)
                .put("rejected", rejects.count())
                .put("rejectsLength", rejects.sync())
                .put("open", Math.max(doubtfulUntil, goingOn ? read + STRETCH : 0))
                .save();
    }

    private void refused(WriteFailure failure) {
        TableException cause = failure.cause();
        boolean unknown = cause instanceof OutcomeUnknownException && cause.getCause() instanceof EntityExistsException;
        if (unknown || (cause instanceof EntityExistsException && origin(failure.write(), 0) <= doubtfulUntil)) {
            doubtful.add(failure);
        } else if (cause instanceof EntityExistsException) {
            exists(failure.write());
        } else if (cause.status() == 400 || cause.status() == 413) {
            Entity entity = failure.write().entity();
            long line = origin(failure.write(), 1);
            rejects.add(brokenLimit(line, entity)
                    .orElseGet(() -> RowReader.Parsed.bad(line, "", cause.getMessage(), EntityJson.write(entity))));
        } else {
            // Not this row's fault, so the next would fare no better.
            throw cause;
        }
    }

    private void exists(Write write) {
        if (mode == Mode.SKIP) {
            skipped.incrementAndGet();
        } else {
            rejects.add(RowReader.Parsed.bad(
                    origin(write, 1),
                    "",
                    "the row " + write.entity().key() + " exists already; see --mode",
                    EntityJson.write(write.entity())));
        }
    }

    /** Whoever wrote a row that is just what the file says, the import has what it wanted. */
    private void settle() {
        ExecutorService pool = Executors.newFixedThreadPool(speed.parallelism);
        try {
            List<CompletableFuture<Void>> checks = doubtful.stream()
                    .map(failure -> CompletableFuture.runAsync(
                            () -> {
                                Entity wanted = failure.write().entity();
                                if (table.get(wanted.partitionKey(), wanted.rowKey())
                                        .filter(wanted::equals)
                                        .isPresent()) {
                                    written.incrementAndGet();
                                } else {
                                    exists(failure.write());
                                }
                            },
                            pool))
                    .toList();
            checks.forEach(CompletableFuture::join);
            doubtful.clear();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            pool.shutdownNow();
        }
    }

    /** The documented limit that a row breaks, with the column, which the service itself does not name. */
    static Optional<RowReader.Parsed> brokenLimit(long line, Entity entity) {
        String column = "";
        try {
            Entity.Builder checked = Entity.builder(entity.partitionKey(), entity.rowKey());
            for (String name : entity.names()) {
                column = name;
                checked.set(name, entity.find(name).orElseThrow());
            }
            column = "";
            checked.build();
            return Optional.empty();
        } catch (IllegalArgumentException e) {
            return Optional.of(RowReader.Parsed.bad(line, column, e.getMessage(), EntityJson.write(entity)));
        }
    }
}
