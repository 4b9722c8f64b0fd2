package dev.tablewalk.transfer;

import dev.tablewalk.transfer.internal.undolog.UndoFile;
import java.nio.file.Path;

/**
 * An undo log that several jobs on one account share, so that one {@link UndoJob} takes back them all. For a single job, give its {@code undoLog} a path instead. Thread-safe.
 *
 * <pre>{@code
 * try (UndoLog log = UndoLog.at(Path.of("cleanup.undo"))) {
 *     for (Table table : tables) DeleteJob.of(table, old).undoLog(log).run();
 *     log.finish();
 * }
 * }</pre>
 */
public final class UndoLog implements AutoCloseable {
    final UndoFile file;

    private UndoLog(UndoFile file) {
        this.file = file;
    }

    /** The file is made, or opened, when the first job is about to write. */
    public static UndoLog at(Path path) {
        return new UndoLog(new UndoFile(TransferJob.local(path)));
    }

    /** Says that the jobs are complete, so that the file is refused to later ones. Without this, a later run goes on with it, as after a crash. */
    public void finish() {
        TransferJob.translatingFailures(TransferJob.DEFAULTS, () -> {
            file.finish();
            return file;
        });
    }

    @Override
    public void close() {
        TransferJob.translatingFailures(TransferJob.DEFAULTS, () -> {
            file.close();
            return file;
        });
    }
}
