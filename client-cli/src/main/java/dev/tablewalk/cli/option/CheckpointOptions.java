package dev.tablewalk.cli.option;

import dev.tablewalk.Checkpoint;
import dev.tablewalk.TableService;
import java.io.File;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of a job that can resume. */
public final class CheckpointOptions {
    /** A job's setting for its checkpoint. */
    public interface Setting<J, C> {
        J apply(J job, C checkpoint, boolean rerun);
    }

    @Option(
            names = "--checkpoint",
            paramLabel = "FILE",
            description = "Keeps the place in this file, so that the same command resumes after any stop.")
    private @Nullable Path path;

    @Option(
            names = "--checkpoint-table",
            paramLabel = "TABLE",
            description =
                    "Keep it in this table of the account instead, so that another machine can resume. --checkpoint then gives its name.")
    private @Nullable String table;

    @Option(
            names = "--rerun",
            description =
                    "If the checkpoint's job is complete, start afresh, as a nightly job should. An unfinished one still resumes.")
    private boolean rerun;

    @Option(names = "--skip-if-complete", description = "If the checkpoint's job is complete, do nothing and succeed.")
    private boolean skip;

    /** The account is the one that the job writes to, if it writes to any. */
    public <J> J apply(
            J job,
            Supplier<TableService> account,
            Setting<J, Path> inFile,
            Setting<J, Checkpoint> inTable,
            UnaryOperator<J> skipIfComplete) {
        if (path == null && (rerun || skip)) {
            throw new IllegalArgumentException((rerun ? "--rerun" : "--skip-if-complete")
                    + " goes with --checkpoint; without one, every run starts afresh");
        }
        if (path == null && table != null) {
            throw new IllegalArgumentException("--checkpoint-table goes with --checkpoint NAME, which names the job");
        }
        if (path == null) return job;
        J told = skip ? skipIfComplete.apply(job) : job;
        // A name must be the same on every system.
        return table == null
                ? inFile.apply(told, path, rerun)
                : inTable.apply(
                        told,
                        Checkpoint.inTable(
                                account.get().table(table), path.toString().replace(File.separatorChar, '/')),
                        rerun);
    }

    public boolean isGiven() {
        return path != null;
    }

    public String nothingToDo() {
        return "Nothing to do: " + path + " says that this job is complete. ";
    }

    public String howToResume() {
        return path == null
                ? "There is no checkpoint, so the command has to start again; --checkpoint FILE would let it resume."
                : "To resume from " + path + ", run the same command again.";
    }
}
