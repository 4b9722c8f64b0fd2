package dev.tablewalk.cli;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "copy",
        description =
                "Copies rows to another table, in parallel. Rows there with the same keys are replaced; others stay.",
        footer = "%nExample:%n  tablewalk copy books booksBackup --create --checkpoint copy.checkpoint")
final class CopyCommand extends OnTable {
    @Parameters(index = "1", paramLabel = "TARGET", description = "The table to write.")
    private String targetName = "";

    @Option(
            names = "--target-connection-string",
            paramLabel = "TEXT",
            description = "The target's account; or set " + TARGET_VARIABLE + ".")
    private @Nullable String targetAccount;

    @Option(names = "--create", description = "Create the target if it is missing.")
    private boolean create;

    @Option(
            names = "--keep-timestamp",
            paramLabel = "NAME",
            description = "Store the source's Timestamp in this property, since the target sets its own.")
    private @Nullable String timestampName;

    @Option(names = "--checkpoint", paramLabel = "FILE", description = JobFile.HELP)
    private @Nullable Path checkpoint;

    @Mixin
    private Where where = new Where();

    @Mixin
    private Speed speed = new Speed();

    @Override
    int run(Shell shell) {
        Table source = table();
        Table target = target(targetAccount).table(targetName);
        if (source.uri().toString().equalsIgnoreCase(target.uri().toString())) {
            throw new IllegalArgumentException("The source and the target are the same table");
        }
        if (timestampName != null) Entity.builder("", "").set(timestampName, 0);
        JobFile job = new JobFile(
                checkpoint,
                "copy",
                JobFile.place(source),
                JobFile.place(target),
                where.values(),
                String.valueOf(timestampName));
        if (job.done(shell)) return 0;
        // A missing source must fail before a target is made for it.
        source.query().select().pages().iterator().next();
        prepare(target, create);
        long rows;
        try (Meter meter = new Meter(shell, "copy", false);
                BulkWriter out = speed.writer(target).build()) {
            rows = job.resuming(speed.scan(where.in(source), shell, meter)).copyTo(out, this::transform);
        }
        job.put("done", 1).save();
        shell.note("Copied " + Cells.rows(rows) + ".");
        return 0;
    }

    static void prepare(Table target, boolean create) {
        if (create) {
            target.createIfMissing(Duration.ofMinutes(2));
        } else if (!target.exists()) {
            throw new IllegalArgumentException("There is no table " + target.name() + "; --create makes it");
        }
    }

    private Entity transform(Entity row) {
        if (timestampName == null) return row;
        if (row.has(timestampName)) {
            throw new IllegalArgumentException("Row " + row.key() + " has a property " + timestampName
                    + " already; give --keep-timestamp another name");
        }
        return row.toBuilder().set(timestampName, row.timestamp().orElse(null)).build();
    }
}
