package dev.tablewalk.transfer.internal.files;

import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.format.InputFormat;
import dev.tablewalk.transfer.internal.format.RowFile;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.reshape.RowShape;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file to read rows from, and how. A null format or encoding was not given.
 *
 * @param name for messages; it differs from the path for a pipe's temporary copy
 */
public record InputFile(
        Path path,
        String name,
        @Nullable InputFormat format,
        @Nullable Charset encoding,
        CellSettings cells,
        RowShape shape) {
    /** A file of text is checked from end to end. */
    public RowFile open() throws IOException {
        if (name.endsWith(".partial")) {
            throw new JobProblem(Reason.BAD_FILE, name + " is an unfinished export; run the export again to finish it");
        }
        if (Files.isDirectory(path)) throw new JobProblem(Reason.BAD_FILE, name + " is a folder; name the files in it");
        // Fails before the whole file has been checked in vain.
        if (!isPipe() && format == null && FileFormats.forReading(path).isEmpty()) {
            throw new JobProblem(Reason.UNKNOWN_FORMAT, "Cannot tell the format of " + name + " from its name");
        }
        return format == null ? FileFormats.open(path, name, encoding) : format.open(path, name, encoding);
    }

    private boolean isPipe() {
        return !name.equals(path.toString());
    }
}
