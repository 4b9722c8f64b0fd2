package dev.tablewalk.transfer.internal.io;

import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.InvalidCheckpointException;
import dev.tablewalk.spi.FileGuard;
import dev.tablewalk.spi.SlipException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** What is wrong with a file, a row or a checkpoint. The way out is not in the message: it is added later, by the reason. */
public final class JobProblem extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final Reason reason;

    public JobProblem(Reason reason, String message) {
        this(reason, message, null);
    }

    public JobProblem(Reason reason, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    /** Any complaint about one row. */
    public static JobProblem ofRow(RuntimeException e) {
        return e instanceof JobProblem problem
                ? problem
                : new JobProblem(Reason.BAD_ROW, String.valueOf(e.getMessage()), e);
    }

    /** The problem that an exception stands for, or null if it is the service's or the caller's own. */
    public static @Nullable JobProblem behind(Throwable e) {
        if (e instanceof JobProblem problem) return problem;
        // A bulk writer attaches what its failure handler threw.
        if (e instanceof BulkWriteException && e.getSuppressed().length > 0) return behind(e.getSuppressed()[0]);
        if (e instanceof SlipException slip) return new JobProblem(Reason.DOUBTFUL_COLUMN, slip.problem());
        if (e instanceof FileGuard.Busy) return new JobProblem(Reason.IN_USE, String.valueOf(e.getMessage()), e);
        if (e instanceof InvalidCheckpointException) {
            return new JobProblem(Reason.BAD_CHECKPOINT, String.valueOf(e.getMessage()), e);
        }
        if (e instanceof UncheckedIOException) {
            return new JobProblem(Reason.IO_FAILED, Display.ofFailure(e), e.getCause());
        }
        return e instanceof IOException ? new JobProblem(Reason.IO_FAILED, Display.ofFailure(e), e) : null;
    }

    public Reason reason() {
        return reason;
    }
}
