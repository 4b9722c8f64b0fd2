package dev.tablewalk.transfer.internal.job;

import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.undolog.UndoFile;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a job keeps of the rows that it writes over. Each part is null if it is not wanted. Immutable.
 *
 * @param undoPath an undo log that each run opens and finishes by itself
 * @param timestampName the property for a row's old Timestamp
 */
public record Keeping(
        @Nullable Path undoPath,
        @Nullable UndoFile undo,
        @Nullable String timestampName) {
    static final Keeping NOTHING = new Keeping(null, null, null);

    public Keeping loggingTo(Path path) {
        return new Keeping(path, null, timestampName);
    }

    public Keeping loggingTo(UndoFile file) {
        return new Keeping(null, file, timestampName);
    }

    public Keeping timestampIn(String property) {
        Limits.checkPropertyName(property);
        return new Keeping(undoPath, undo, property);
    }

    /** The row with the Timestamp of its older version. A time that an earlier job has kept stays, since the Timestamp is then that job's. */
    public Entity withTimestamp(Entity row, Entity older) {
        if (timestampName == null || row.find(timestampName).orElse(null) instanceof Instant) return row;
        for (String name : row.names()) {
            if (name.equalsIgnoreCase(timestampName)) {
                throw new JobProblem(
                        Reason.TIMESTAMP_NAME_TAKEN, "Row " + row.key() + " has a property " + name + " already");
            }
        }
        return row.toBuilder()
                .set(timestampName, older.timestamp().orElse(null))
                .build();
    }
}
