package dev.tablewalk.transfer.internal.files;

import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.format.RowFormat;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.TextFile;
import dev.tablewalk.transfer.internal.reshape.RowShape;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file to read rows from, and how. A null format or encoding was not given.
 *
 * @param name for messages; it differs from the path for a pipe's temporary copy
 */
public record InputFile(
        Path path,
        String name,
        @Nullable RowFormat format,
        @Nullable Charset encoding,
        CellSettings cells,
        RowShape shape) {
    /** Checks the whole file as text. */
    public TextFile open() throws IOException {
        if (name.endsWith(".partial")) {
            throw new JobProblem(Reason.BAD_FILE, name + " is an unfinished export; run the export again to finish it");
        }
        // Fails before the whole file has been checked in vain.
        if (!isPipe() && namedFormat().isEmpty()) {
            throw new JobProblem(Reason.UNKNOWN_FORMAT, "Cannot tell the format of " + name + " from its name");
        }
        return new TextFile(path, name, encoding);
    }

    private boolean isPipe() {
        return !name.equals(path.toString());
    }

    public Optional<RowFormat> namedFormat() {
        return Optional.ofNullable(format).or(() -> FileFormats.forReading(Path.of(name)));
    }
}
