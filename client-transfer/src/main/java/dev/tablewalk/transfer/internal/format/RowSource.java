package dev.tablewalk.transfer.internal.format;

import dev.tablewalk.transfer.internal.io.FileRecord;
import dev.tablewalk.transfer.internal.io.JobProblem;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One format's reader. What makes the rest of the file unreadable is thrown as a {@link JobProblem}. */
public interface RowSource {
    /** The next record, or null after the last. */
    @Nullable
    FileRecord next() throws IOException;

    /** Whether what some records mean depends on others, so that the file needs a first pass. It may be asked only before the first record. */
    boolean needsSurvey();

    /** Whether the file is of a kind in which a point may group thousands. */
    default boolean hasSemicolons() {
        return false;
    }
}
