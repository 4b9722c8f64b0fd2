package dev.tablewalk.sql.internal.run;

import dev.tablewalk.spi.JobSettings;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.sql.internal.engine.Database;
import dev.tablewalk.transfer.TransferListener;
import java.util.OptionalDouble;
import java.util.function.Consumer;

/**
 * How one statement is run.
 *
 * @param narrows whether only the keys and columns that it needs are read. Tests switch that off, to compare the answers
 */
public record ReadSettings(
        JobSettings job,
        int pageSize,
        long memoryBytes,
        TransferListener listener,
        Consumer<TransferListener.Progress> onProgress,
        boolean narrows) {
    public static final ReadSettings DEFAULTS = new ReadSettings(
            JobSettings.DEFAULTS,
            Limits.MAX_PAGE_ROWS,
            Database.USUAL_MEMORY,
            new TransferListener() {},
            progress -> {},
            true);

    private record Rows(long rows, OptionalDouble fraction) implements TransferListener.Progress {}

    void progress(long rows) {
        Rows progress = new Rows(rows, OptionalDouble.empty());
        listener.onProgress(progress);
        onProgress.accept(progress);
    }
}
