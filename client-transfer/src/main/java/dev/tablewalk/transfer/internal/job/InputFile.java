package dev.tablewalk.transfer.internal.job;

import dev.tablewalk.transfer.FileFormat;
import dev.tablewalk.transfer.TransferReason;
import dev.tablewalk.transfer.internal.csv.CellSettings;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.RowReader;
import dev.tablewalk.transfer.internal.io.TextFile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file to read rows from, and how. A null format or encoding was not given. */
public record InputFile(
        Path path, @Nullable FileFormat format, @Nullable Charset encoding, CellSettings cells) {
    /** Checks the whole file as text. */
    TextFile open() throws IOException {
        if (path.toString().endsWith(".partial")) {
            throw new JobProblem(
                    TransferReason.BAD_FILE, path + " is an unfinished export; run the export again to finish it");
        }
        // Fails before the whole file has been checked in vain.
        actualFormat();
        return new TextFile(path, encoding);
    }

    RowReader reader(TextFile text, JobContext context) throws IOException {
        return FileFormats.reader(actualFormat(), text, cells, context::notice);
    }

    private FileFormat actualFormat() {
        if (format != null) return format;
        return FileFormats.forReading(path)
                .orElseThrow(() -> new JobProblem(
                        TransferReason.UNKNOWN_FORMAT, "Cannot tell the format of " + path + " from its name"));
    }
}
