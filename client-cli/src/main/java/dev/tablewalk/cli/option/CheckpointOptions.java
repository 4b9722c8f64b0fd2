package dev.tablewalk.cli.option;

import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of a job that can resume. */
public final class CheckpointOptions {
    /** A job's setting for its checkpoint. */
    public interface Setting<J> {
        J apply(J job, Path checkpoint, boolean rerun);
    }

    @Option(
            names = "--checkpoint",
            paramLabel = "FILE",
            description = "Keeps the place in this file, so that the same command resumes after any stop.")
    private @Nullable Path path;

    @Option(
            names = "--rerun",
            description =
                    "If the checkpoint's job is complete, start afresh, as a nightly job should. An unfinished one still resumes.")
    private boolean rerun;

    @Option(names = "--skip-if-complete", description = "If the checkpoint's job is complete, do nothing and succeed.")
    private boolean skip;

    public <J> J apply(J job, Setting<J> setting, UnaryOperator<J> skipIfComplete) {
        if (path == null && (rerun || skip)) {
            throw new IllegalArgumentException((rerun ? "--rerun" : "--skip-if-complete")
                    + " goes with --checkpoint; without one, every run starts afresh");
        }
        return path == null ? job : setting.apply(skip ? skipIfComplete.apply(job) : job, path, rerun);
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
