package dev.tablewalk.transfer.internal.io;

import dev.tablewalk.spi.Limits;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The records of a file, good and bad. What makes the rest of the file unreadable is thrown as a {@link JobProblem}. */
public interface RowReader {
    /** The next record, or null after the last. */
    @Nullable
    ParsedRow next() throws IOException;

    /** Checks a key from a file. The core's own check would advise a Java codec, which is no help with a file. */
    static String requireLegalKey(String key) {
        return Limits.checkKey(key, "");
    }
}
